package dev.tidepool.examples;

import static dev.tidepool.twins.WorkpieceFish.WORKPIECE;

import dev.tidepool.Delivery;
import dev.tidepool.DurableConsumer;
import dev.tidepool.Pond;
import dev.tidepool.Subscription;
import dev.tidepool.Twins;
import dev.tidepool.twins.Workpiece;
import dev.tidepool.twins.WorkpieceEvent;
import dev.tidepool.twins.WorkpieceFish;
import java.sql.SQLException;

/**
 * Books a workpiece once it is packaged or scrapped for good. It takes settled events, so no time
 * travel undoes a booking. A crash may repeat deliveries, and the {@link Books} take each only
 * once.
 */
public final class Bookkeeper {
  /** An event that the workpiece twin cannot read is nothing to book either. */
  private static final DurableConsumer<WorkpieceEvent> CONSUMER =
      DurableConsumer.ofSettled("books", WORKPIECE).skippingUnreadable();

  private final Twins<Workpiece> workpieces;
  private final Books books;

  private Bookkeeper(Twins<Workpiece> workpieces, Books books) {
    this.workpieces = workpieces;
    this.books = books;
  }

  public static Subscription start(Pond pond, Books books) {
    var bookkeeper = new Bookkeeper(pond.register(new WorkpieceFish()), books);
    return pond.consumers().start(CONSUMER, bookkeeper::handle);
  }

  private void handle(Delivery<WorkpieceEvent> delivery) throws SQLException {
    String id = WORKPIECE.idIn(delivery.event().meta()).orElse(null);
    if (id == null) return;
    Workpiece state = delivery.stateOf(workpieces.spawn(id)).join();
    if (delivery.isLate()) books.askForReview(delivery.id(), id);
    if (state instanceof Workpiece.Packaged) books.book(id, "packaged");
    if (state instanceof Workpiece.Scrapped) books.book(id, "scrapped");
  }
}
