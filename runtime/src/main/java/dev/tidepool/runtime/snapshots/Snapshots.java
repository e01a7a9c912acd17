package dev.tidepool.runtime.snapshots;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JavaType;
import dev.tidepool.Fish;
import dev.tidepool.Metadata;
import dev.tidepool.TwinStatus;
import dev.tidepool.Where;
import dev.tidepool.runtime.bytes.Frames;
import dev.tidepool.runtime.codec.Payloads;
import dev.tidepool.runtime.folding.Progress;
import dev.tidepool.runtime.folding.StateDigest;
import dev.tidepool.runtime.folding.Timeline;
import dev.tidepool.runtime.host.SnapshotStore;
import dev.tidepool.runtime.log.EventLog;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Saves and restores the twins of one fish. A snapshot is used only by the same code, with the same
 * selection, on the same history. Whatever is wrong with one costs a replay and nothing else.
 */
public final class Snapshots<S, E> {
  private static final Logger LOG = LoggerFactory.getLogger(Snapshots.class);

  /** Each older state that is saved lies up to this many times as far back as the one before. */
  private static final int THINNING = 4;

  private static final int FIRST_REACH = 60;
  private static final int SHOWN_CODE_DIGITS = 8;

  private final Fish<S, E> fish;
  private final FishSettings settings;
  private final EventLog log;
  private final SnapshotStore store;
  private final AtomicBoolean warned = new AtomicBoolean();

  private record Saved(String origin, long position, long historyId, List<Milestone> milestones) {}

  @SuppressWarnings("ArrayRecordComponent")
  private record Milestone(
      byte[] state,
      Metadata last,
      long steps,
      @Nullable Metadata lastReset,
      long skipped,
      List<TwinStatus.Skip> recentSkips) {
    static Milestone of(Progress<?> progress, byte[] state) {
      Progress.Incidents incidents = progress.incidents();
      return new Milestone(
          state,
          requireNonNull(progress.last()),
          progress.steps(),
          incidents.lastReset(),
          incidents.skipped(),
          incidents.recentSkips());
    }

    <S> Progress<S> with(S decodedState) {
      return Progress.sealed(
          decodedState,
          last,
          steps,
          new Progress.Incidents(lastReset, skipped, List.copyOf(recentSkips), null, 0));
    }
  }

  public Snapshots(Fish<S, E> fish, EventLog log, SnapshotStore store) {
    this.fish = fish;
    this.settings = FishSettings.of(fish);
    this.log = log;
    this.store = store;
  }

  public CompletableFuture<Optional<byte[]>> load(String id) {
    return settings.opaque().isEmpty()
        ? store.load(keyOf(id))
        : CompletableFuture.completedFuture(Optional.empty());
  }

  public void restore(Timeline<S, E> timeline, byte[] snapshot) {
    String id = timeline.subject().id();
    try {
      Saved saved = Payloads.CBOR.readValue(Frames.open(snapshot), Saved.class);
      Where<E> where = fish.where(id);
      if (!saved.origin.equals(originOf(id, where))
          || saved.historyId != log.historyId(saved.position)) return;
      JavaType type = StateTypes.of(fish, where);
      var milestones = new ArrayList<Progress<S>>();
      for (Milestone milestone : saved.milestones) {
        S state = Payloads.CBOR.readValue(milestone.state, type);
        milestones.add(milestone.with(state));
      }
      timeline.restore(milestones, saved.position);
    } catch (IOException | RuntimeException e) {
      LOG.warn(
          "The twin {} replays its history, since its snapshot is unusable: {}",
          timeline.subject().name(),
          e.toString());
    }
  }

  public void save(Timeline<S, E> timeline) {
    String id = timeline.subject().id();
    List<Progress<S>> milestones = timeline.milestones(Snapshots::thinned);
    if (milestones.isEmpty()) return;
    if (!settings.opaque().isEmpty()) {
      warnOnce(
          timeline,
          "A change to %s could not be noticed. Make that field transient if it has no bearing on the state, or raise the version when it has."
              .formatted(settings.opaque().first()));
      return;
    }
    try {
      Where<E> where = fish.where(id);
      JavaType type = StateTypes.of(fish, where);
      var encoded = new ArrayList<Milestone>();
      for (Progress<S> progress : milestones) {
        encoded.add(Milestone.of(progress, encode(progress.state(), type)));
      }
      var saved =
          new Saved(
              originOf(id, where),
              timeline.position(),
              log.historyId(timeline.position()),
              encoded);
      store.save(keyOf(id), Frames.compressed(Payloads.encode(saved)));
    } catch (IOException | RuntimeException | StackOverflowError e) {
      warnOnce(
          timeline,
          "Its state is a %s: %s"
              .formatted(timeline.head().state().getClass().getName(), e.getMessage()));
    }
  }

  /** The same on every node that runs the same build of the fish, with the same values in it. */
  public String codeOfFish() {
    try {
      String origin = settings.description() + codeOf(Where.none());
      return UUID.nameUUIDFromBytes(origin.getBytes(UTF_8))
          .toString()
          .substring(0, SHOWN_CODE_DIGITS);
    } catch (IOException e) {
      return "unknown";
    }
  }

  private void warnOnce(Timeline<S, E> timeline, String reason) {
    if (warned.getAndSet(true)) return;
    LOG.warn(
        "The twin {} gets no snapshot and will wake by replaying. {}",
        timeline.subject().name(),
        reason);
  }

  /** Older states let a twin that has just woken roll back without starting from nothing. */
  private static <S> List<Progress<S>> thinned(List<Progress<S>> oldestFirst) {
    List<Progress<S>> healthy =
        oldestFirst.stream().filter(progress -> progress.failure() == null).toList();
    var kept = new ArrayDeque<Progress<S>>();
    long reach = 0;
    for (int i = healthy.size() - 1; i >= 0; i--) {
      long newest = healthy.get(healthy.size() - 1).steps();
      if (i > 0 && newest - healthy.get(i - 1).steps() <= reach) continue;
      kept.addFirst(healthy.get(i));
      reach = Math.max(FIRST_REACH, THINNING * (newest - healthy.get(i).steps()));
    }
    return List.copyOf(kept);
  }

  private byte[] encode(S state, JavaType type) throws IOException {
    byte[] bytes = Payloads.CBOR.writerFor(type).writeValueAsBytes(state);
    Object copy = Payloads.CBOR.readValue(bytes, type);
    if (copy == null || StateDigest.ofValue(copy) != StateDigest.ofValue(state)) {
      throw new IOException("it does not come back the same from being encoded");
    }
    return bytes;
  }

  private String keyOf(String id) {
    return fish.type().name() + "/" + id;
  }

  private String originOf(String id, Where<E> where) throws IOException {
    return List.of(
            fish.type(),
            id,
            fish.order(),
            where.branches(),
            log.identity().idAtOpening(),
            settings.description(),
            codeOf(where))
        .toString();
  }

  private UUID codeOf(Where<E> where) throws IOException {
    var names = new TreeSet<>(settings.classNames());
    where.branches().forEach(branch -> names.add(branch.type().getName()));
    return CodeFingerprint.of(fish.getClass(), names);
  }
}
