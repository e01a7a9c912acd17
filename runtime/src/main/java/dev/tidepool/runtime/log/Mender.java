package dev.tidepool.runtime.log;

import static java.util.Objects.requireNonNull;

import dev.tidepool.runtime.host.Problems;
import dev.tidepool.runtime.log.Damage.Place;
import dev.tidepool.runtime.store.BlockStore.Shelf;
import dev.tidepool.runtime.store.DamagedFileException;
import dev.tidepool.runtime.store.StorageException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;

/**
 * Reports damaged rows and writes them anew: from their copy, from memory, from the blocks that
 * they index, or from events that peers send. No event changes its position. It works between
 * commits, and has no timer while the log is sound.
 */
public final class Mender {
  private static final String TOPIC = "damage";
  private static final Duration RETRY = Duration.ofSeconds(5);

  /** Bounds the events that are held while they are gathered. */
  private static final int MAX_LOST_AT_ONCE = 16;

  private final EventLog log;
  private final Shelves shelves;
  private final Archive archive;
  private final LogWriter writer;
  private final BiConsumer<Duration, Runnable> timer;
  private final Problems problems;
  private final AtomicBoolean due = new AtomicBoolean();
  private final AtomicBoolean retrying = new AtomicBoolean();
  private final Map<Place, byte[]> fetched = new ConcurrentHashMap<>();
  private final Map<Place, LostBlock> lost = new LinkedHashMap<>();
  private volatile List<LostBlock> wanted = List.of();
  private volatile Runnable onChange = () -> {};

  /**
   * @param timer runs a task after a delay
   */
  public Mender(
      EventLog log, LogWriter writer, BiConsumer<Duration, Runnable> timer, Problems problems) {
    this.log = log;
    this.shelves = log.shelves();
    this.archive = log.view().archive();
    this.writer = writer;
    this.timer = timer;
    this.problems = problems;
    shelves.damage().onFound(this::mendSoon);
    mendSoon();
  }

  /** The blocks that only peers can mend. */
  public List<LostBlock> lostBlocks() {
    return wanted;
  }

  /** Has a short task run whenever a row may have been mended, or a block lost. */
  public void onChange(Runnable task) {
    onChange = task;
  }

  /** No peer has the {@link #lostBlocks}, so those that wait behind them get their turn. */
  public void tryOtherBlocks() {
    writer.betweenCommits(
        () -> {
          if (lost.size() <= MAX_LOST_AT_ONCE) return;
          for (Place place : lost.keySet().stream().limit(MAX_LOST_AT_ONCE).toList())
            lost.put(place, requireNonNull(lost.remove(place)).afresh());
          announce();
        });
  }

  private void mendSoon() {
    if (shelves.damage().places().isEmpty() || due.getAndSet(true)) return;
    // By way of the timer, since the writer itself may have found it in the middle of a commit.
    timer.accept(Duration.ZERO, () -> writer.betweenCommits(this::mendAll));
  }

  private void mendAll() {
    due.set(false);
    report();
    List<Place> places = new ArrayList<>(shelves.damage().places());
    // Postings are made from blocks.
    places.sort(Comparator.comparing(place -> place.shelf() == Shelf.POSTINGS));
    for (Place place : places) {
      try {
        if (mend(place)) noteMended(place);
      } catch (DamagedLogException e) {
        // What it would be made from is damaged as well. A mended block brings another turn, but a
        // row that its owner writes anew does not.
        if (place.shelf().copy() != null) retryLater();
      } catch (DamagedFileException e) {
        problems.set("file", e.getMessage());
      } catch (StorageException e) {
        problems.accept("The log cannot be mended for now. " + e.getMessage());
        retryLater();
        break;
      }
    }
    report();
    announce();
  }

  private void announce() {
    wanted = lost.values().stream().limit(MAX_LOST_AT_ONCE).toList();
    onChange.run();
  }

  private boolean mend(Place place) {
    Shelf shelf = place.shelf();
    long key = place.key();
    if (shelf == Shelf.TAIL) {
      log.sealTail();
      return true;
    }
    if (shelves.isIntact(shelf, key)) return true;
    if (shelf == Shelf.BLOCKS) {
      byte[] block = fetched.getOrDefault(place, archive.cachedBlock(key));
      if (block == null) {
        lost.computeIfAbsent(place, this::lostBlock);
        return false;
      }
      shelves.put(shelf, key, block);
    } else if (shelf == Shelf.POSTINGS) {
      archive.rewritePostings(log.view().segmentWith(Archive.positionOfPage(key)));
    } else {
      shelves.putCompressed(shelf, key, shelves.read(shelf, key));
    }
    shelves.sync();
    return shelves.isIntact(shelf, key);
  }

  private LostBlock lostBlock(Place place) {
    return new LostBlock(
        log.view().manifestAt(place.key()),
        block -> {
          fetched.put(place, block);
          mendSoon();
        });
  }

  private void noteMended(Place place) {
    lost.remove(place);
    fetched.remove(place);
    shelves.damage().mended(place);
    problems.accept(
        "The log was damaged in %s, and is mended. If that happens again, replace the disk."
            .formatted(place.shelf()));
  }

  private void retryLater() {
    if (retrying.getAndSet(true)) return;
    timer.accept(
        RETRY,
        () -> {
          retrying.set(false);
          mendSoon();
        });
  }

  private void report() {
    List<Place> places = shelves.damage().places();
    problems.set(
        TOPIC,
        places.isEmpty()
            ? null
            : ("The log is damaged at %s%s, and what needs that part fails until it is mended. "
                    + "If this lasts while peers are linked, restore the folder from a backup.")
                .formatted(places.get(0), places.size() > 1 ? " and elsewhere" : ""));
  }
}
