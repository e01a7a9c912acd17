package dev.tidepool.runtime.folding;

import static java.util.Objects.requireNonNull;

import dev.tidepool.Metadata;
import dev.tidepool.Selection;
import dev.tidepool.TwinFailedException;
import dev.tidepool.Where;
import dev.tidepool.runtime.codec.Decoder;
import dev.tidepool.runtime.log.LogView;
import dev.tidepool.runtime.log.Scan;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One twin's part of its fish: its id, what it selects and how it reads that. */
public record Subject<S, E>(
    Species<S, E> species, String id, Selection selection, Decoder<E> decoder) {
  public static <S, E> Subject<S, E> of(
      Species<S, E> species, String id, Predicate<Metadata> isLocal) {
    Where<E> where = species.fish().where(id);
    return new Subject<>(species, id, where.selection(), species.decoderOf(where, isLocal));
  }

  public String name() {
    return species.type().name() + "/" + id;
  }

  /** The error for a twin that came to grief in a user's code. */
  public TwinFailedException failure(
      String what, @Nullable Metadata event, @Nullable Throwable cause) {
    String where =
        event == null ? "" : " on the event %s, tagged %s".formatted(event.eventId(), event.tags());
    return new TwinFailedException(
        "The twin %s %s%s%s".formatted(name(), what, where, cause == null ? "." : ": " + cause),
        event,
        cause);
  }

  S initialState() {
    return requireNonNull(species.fish().initialState(id), "initialState returned null");
  }

  Scan scan() {
    return Scan.of(selection, species.order());
  }

  int compare(Metadata a, Metadata b) {
    return species.order().compare(a, b);
  }

  /** Whether the fold has taken in nothing that comes after this place in the order. */
  boolean isWithin(Progress<S> progress, Metadata limit) {
    Metadata last = progress.last();
    return last == null || compare(last, limit) <= 0;
  }

  boolean isRepeat(LogView log, Metadata event) {
    return log.isRepeat(event, selection, species.order());
  }
}
