package dev.tidepool.runtime.horizon;

import dev.tidepool.Horizon;
import dev.tidepool.runtime.bytes.ByteReader;
import dev.tidepool.runtime.bytes.ByteWriter;
import dev.tidepool.runtime.bytes.Lexicon;
import dev.tidepool.runtime.host.Problems;
import dev.tidepool.runtime.log.EventLog;
import dev.tidepool.runtime.store.BlockStore;
import dev.tidepool.runtime.store.StorageException;

/**
 * What a node keeps of its roster from run to run, as one row beside the log.
 *
 * @param floor what the node has promised, or is about to
 * @param alone whether it was its own roster, and so settled each event as it stored it
 */
record RosterRow(Horizon horizon, Horizon floor, boolean alone) {
  private static final RosterRow FIRST = new RosterRow(Horizon.NONE, Horizon.NONE, true);

  /**
   * Fills the roster. After damage the node starts as a restored one does, and learns from its
   * peers.
   */
  static RosterRow load(EventLog log, Roster roster, Problems problems) {
    byte[] row;
    try {
      row = log.kept(BlockStore.Shelf.ROSTER, 0);
    } catch (StorageException e) {
      problems.accept(
          "The stored roster is damaged. Nothing settles until a peer has told it again.");
      return new RosterRow(Horizon.NONE, Horizon.NONE, false);
    }
    if (row == null) return FIRST;
    var in = new ByteReader(row);
    var names = new Lexicon();
    for (int left = in.readCount(); left > 0; left--) roster.learn(FactCodec.read(names, in), null);
    for (int left = in.readCount(); left > 0; left--)
      roster.member(names.read(in)).promised = FactCodec.readHorizon(in);
    return new RosterRow(FactCodec.readHorizon(in), FactCodec.readHorizon(in), in.readFlag());
  }

  byte[] encode(Roster roster) {
    var out = new ByteWriter(256 * roster.members().size());
    var names = new Lexicon();
    out.writeList(roster.changesAfter(0, null), fact -> FactCodec.write(fact, names, out));
    out.writeList(
        roster.members(),
        member -> {
          names.write(member.nodeId, out);
          FactCodec.write(member.promised, out);
        });
    FactCodec.write(horizon, out);
    FactCodec.write(floor, out);
    out.writeFlag(alone);
    return out.toBytes();
  }
}
