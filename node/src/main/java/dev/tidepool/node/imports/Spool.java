package dev.tidepool.node.imports;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tidepool.node.cli.JsonText;
import dev.tidepool.node.cli.ScratchFile;
import dev.tidepool.node.cli.Tagging;
import dev.tidepool.runtime.log.Draft;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.function.LongConsumer;

/**
 * The checked events of an import, in batches, in a temporary file. So a bad last row stops the
 * import before its first is written, whatever the input's size, and the input is read only once.
 */
final class Spool implements AutoCloseable {
  private static final int BATCH_EVENTS = 10_000;
  private static final int BATCH_BYTES = 2 << 20;

  /**
   * Some consecutive events.
   *
   * @param firstRow how many come before them
   */
  record Batch(
      long firstRow, int rows, ScratchFile.Extent lines, ScratchFile.Extent earliestByEntity) {}

  private final String appId;
  private final LongConsumer onRow;
  private final ScratchFile file;
  private final MessageDigest digest;
  private final List<Batch> batches = new ArrayList<>();
  private final ByteArrayOutputStream lines = new ByteArrayOutputStream();
  private final Map<String, Long> earliestByEntity = new HashMap<>();
  private byte[] firstUnkeyed = {};
  private byte[] lastUnkeyed = {};
  private long rows;
  private long batchedRows;

  /**
   * @param appId for events that name no app
   */
  Spool(String appId, LongConsumer onRow) throws NoSuchAlgorithmException {
    this.appId = appId;
    this.onRow = onRow;
    digest = MessageDigest.getInstance("SHA-256");
    file = new ScratchFile();
  }

  String appId() {
    return appId;
  }

  long rows() {
    return rows;
  }

  void add(byte[] line, Draft event) throws IOException {
    lines.write(line);
    lines.write('\n');
    if (event.idempotencyKey() == null) {
      if (firstUnkeyed.length == 0) firstUnkeyed = line;
      lastUnkeyed = line;
    }
    Long time = event.timestampMicros();
    for (String tag : event.tags()) {
      if (time != null && Tagging.namesEntity(tag)) earliestByEntity.merge(tag, time, Math::min);
    }
    onRow.accept(++rows);
    if (rows - batchedRows == BATCH_EVENTS || lines.size() >= BATCH_BYTES) endBatch();
  }

  /** Ends the input, and gives the import's id: the same events in the same order have the same. */
  String finish() throws IOException {
    if (rows > batchedRows) endBatch();
    return HexFormat.of().formatHex(digest.digest(), 0, Long.BYTES);
  }

  /** The first and the last event that no key protects from being stored twice, as lines. */
  byte[] ends() throws IOException {
    var ends = new ByteArrayOutputStream();
    for (byte[] line : List.of(firstUnkeyed, lastUnkeyed)) {
      ends.write(line);
      ends.write('\n');
    }
    return ends.toByteArray();
  }

  List<Batch> batches() {
    return batches;
  }

  byte[] read(ScratchFile.Extent extent) {
    return file.read(extent);
  }

  @Override
  public void close() throws IOException {
    file.close();
  }

  private void endBatch() throws IOException {
    byte[] events = lines.toByteArray();
    digest.update(events);
    ObjectNode entities = JsonText.object();
    earliestByEntity.forEach(entities::put);
    batches.add(
        new Batch(
            batchedRows,
            (int) (rows - batchedRows),
            file.append(events),
            file.append(JsonText.bytes(entities))));
    batchedRows = rows;
    lines.reset();
    earliestByEntity.clear();
  }
}
