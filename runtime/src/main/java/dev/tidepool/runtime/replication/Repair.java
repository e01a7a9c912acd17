package dev.tidepool.runtime.replication;

import dev.tidepool.runtime.bytes.DamagedDataException;
import dev.tidepool.runtime.horizon.Ground;
import dev.tidepool.runtime.log.LostBlock;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Fetches the events of damaged blocks from peers, and gives peers theirs.
 *
 * <p>It asks one peer at a time for a block, and stays with it while that gets the block further. A
 * peer that cannot help, or is slow to answer, makes way for the next. Each new round asks all
 * again, since they may have caught up or been mended. A sound log has no rounds.
 */
final class Repair {
  private static final Duration ROUND = Duration.ofSeconds(5);

  private record Question(Peer peer, LostBlock block) {}

  private final Ground on;
  private final Collection<Peer> peers;
  private final Runnable wake;

  /** A peer has one question at a time. */
  private final Map<Peer, LostBlock> unanswered = new HashMap<>();

  /** The blocks that wait for an answer to a question of this round, and from whom. */
  private final Map<LostBlock, Peer> awaited = new HashMap<>();

  private final Set<Question> inVain = new HashSet<>();
  private boolean inRound;
  private boolean gotFurther;
  private volatile boolean roundIsOver;

  Repair(Ground on, Collection<Peer> peers, Runnable wake) {
    this.on = on;
    this.peers = peers;
    this.wake = wake;
    on.mender().onChange(wake);
  }

  void work() {
    if (roundIsOver) endRound();
    List<LostBlock> lost = on.mender().lostBlocks();
    if (lost.isEmpty()) return;
    if (!inRound) beginRound();
    for (LostBlock block : lost) {
      if (!awaited.containsKey(block)) askFor(block);
    }
  }

  void onFetch(Peer peer, Message.Fetch fetch) {
    peer.send(new Message.Fetched(on.log().view().readSpans(fetch.spans(), Parcel.WEIGHT)));
  }

  void onFetched(Peer peer, Message.Fetched fetched) {
    LostBlock block = unanswered.remove(peer);
    if (block == null) throw new DamagedDataException("it answers no question");
    awaited.remove(block, peer);
    if (block.offer(fetched.events())) gotFurther = true;
    else inVain.add(new Question(peer, block));
  }

  void onLost(Peer peer) {
    awaited.remove(unanswered.remove(peer), peer);
  }

  private void askFor(LostBlock block) {
    for (Peer peer : peers) {
      if (!peer.surveyed || peer.abandoned || unanswered.containsKey(peer)) continue;
      if (inVain.contains(new Question(peer, block)) || block.missing().isEmpty()) continue;
      unanswered.put(peer, block);
      awaited.put(block, peer);
      peer.send(new Message.Fetch(block.missing()));
      return;
    }
  }

  private void beginRound() {
    inRound = true;
    on.timer()
        .accept(
            ROUND,
            () -> {
              roundIsOver = true;
              wake.run();
            });
  }

  private void endRound() {
    if (!gotFurther && !inVain.isEmpty()) on.mender().tryOtherBlocks();
    roundIsOver = false;
    inRound = false;
    gotFurther = false;
    awaited.clear();
    inVain.clear();
  }
}
