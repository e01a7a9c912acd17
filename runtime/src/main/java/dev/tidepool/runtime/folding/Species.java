package dev.tidepool.runtime.folding;

import static java.util.Objects.requireNonNull;

import dev.tidepool.Fish;
import dev.tidepool.FishType;
import dev.tidepool.Metadata;
import dev.tidepool.Order;
import dev.tidepool.TwinFailedException;
import dev.tidepool.Where;
import dev.tidepool.runtime.codec.Decoder;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What all twins of one fish share. */
public final class Species<S, E> {
  private static final Logger LOG = LoggerFactory.getLogger(Species.class);

  private final Fish<S, E> fish;
  private final FishType type;
  private final Order order;
  private final boolean hasResets;
  private final Skips skips;
  private final Map<Class<?>, Decoder<E>> decodersByType = new ConcurrentHashMap<>();
  private volatile @Nullable TwinFailedException refusal;

  public Species(Fish<S, E> fish, Skips skips) {
    this.fish = fish;
    this.skips = skips;
    type = requireNonNull(fish.type(), "A fish's type() must not be null.");
    order = fish.order();
    hasResets =
        Arrays.stream(fish.getClass().getMethods())
            .anyMatch(
                method ->
                    method.getName().equals("isReset") && method.getDeclaringClass() != Fish.class);
  }

  public Fish<S, E> fish() {
    return fish;
  }

  public FishType type() {
    return type;
  }

  public Order order() {
    return order;
  }

  /** Twins that read all their events as one type share a decoder. */
  Decoder<E> decoderOf(Where<E> where, Predicate<Metadata> isLocal) {
    List<Where.Branch<E>> branches = where.branches();
    if (branches.size() != 1) return Decoder.of(where, isLocal);
    return decodersByType.computeIfAbsent(
        branches.get(0).type(), type -> Decoder.of(where, isLocal));
  }

  boolean hasResets() {
    return hasResets;
  }

  public Skips skips() {
    return skips;
  }

  /** It holds for every twin of the fish, since they may share the object that was changed. */
  TwinFailedException refuse(Object changedState) {
    var failure =
        new TwinFailedException(
            ("The fish %s is refused: a state of class %s was changed in place, by its reducer or by code "
                    + "that was shown it. A rollback needs old states intact, so copy a state before changing it.")
                .formatted(type.name(), changedState.getClass().getName()),
            null,
            null);
    if (refusal == null) LOG.error("{}", failure.getMessage());
    refusal = failure;
    return failure;
  }

  void checkNotRefused() {
    TwinFailedException failure = refusal;
    if (failure != null) throw failure;
  }
}
