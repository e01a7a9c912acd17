package dev.tidepool.runtime.log;

import dev.tidepool.Metadata;
import dev.tidepool.runtime.bytes.ByteReader;
import dev.tidepool.runtime.bytes.ByteWriter;
import dev.tidepool.runtime.columns.Cells;
import dev.tidepool.runtime.columns.Heap;
import dev.tidepool.runtime.columns.Kinds;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The tags, keys and payloads of some of a block's events. Any thread may read it. */
sealed interface Table {
  /** Leaves the reader just past the table, which a {@link TableWriter} wrote. */
  static Table read(ByteReader in, int rows, Heap heap) {
    return in.readFlag()
        ? new Shaped(Shape.read(in), in, rows, heap)
        : new Mixed(Cells.read(in, rows, heap), Cells.read(in, rows, heap), rows);
  }

  /** The tags and keys of some rows, by their places among those. */
  interface Terms {
    List<String> tags(int place);

    @Nullable String key(int place);
  }

  Terms terms(int[] rows);

  byte[][] payloads(int[] rows);

  /** Gives each tag and key at least once. */
  void forEachTerm(Consumer<String> visitor);

  List<String> keys();

  /** Sets the bits of at least those rows that have the tag or key. */
  void find(byte[] term, BitSet rows);

  int heapBytes();

  /** Events of one shape, with a column for each tag and field. */
  final class Shaped implements Table {
    private final Shape shape;
    private final int size;
    private final Cells[] terms;
    private final Cells[] values;

    private Shaped(Shape shape, ByteReader in, int rows, Heap heap) {
      this.shape = shape;
      size = rows;
      terms = new Cells[shape.terms()];
      for (int i = 0; i < terms.length; i++) terms[i] = Cells.read(in, rows, heap);
      values = new Cells[shape.fields()];
      for (int i = 0; i < values.length; i++) values[i] = Cells.read(in, rows, heap);
    }

    @Override
    public Terms terms(int[] rows) {
      var texts = new String[terms.length][];
      for (int i = 0; i < texts.length; i++) texts[i] = terms[i].texts(rows);
      return new Terms() {
        @Override
        public List<String> tags(int place) {
          var tags = new String[shape.tags()];
          for (int i = 0; i < tags.length; i++) tags[i] = texts[i][place];
          return List.of(tags);
        }

        @Override
        public @Nullable String key(int place) {
          return shape.keyed() ? texts[shape.tags()][place] : null;
        }
      };
    }

    @Override
    public byte[][] payloads(int[] rows) {
      return Cells.join(shape.frames(), values, rows);
    }

    @Override
    public void forEachTerm(Consumer<String> visitor) {
      for (Cells column : terms) {
        String last = null;
        for (String term : column.texts(Kinds.range(0, size))) {
          if (!term.equals(last)) visitor.accept(term);
          last = term;
        }
      }
    }

    @Override
    public List<String> keys() {
      return shape.keyed() ? List.of(terms[shape.tags()].texts(Kinds.range(0, size))) : List.of();
    }

    @Override
    public void find(byte[] term, BitSet rows) {
      for (Cells column : terms) column.find(term, rows);
    }

    @Override
    public int heapBytes() {
      return 400 * (terms.length + values.length);
    }
  }

  /**
   * Events whose shapes are too rare for columns of their own. One cell lists all terms of each.
   */
  record Mixed(Cells terms, Cells payloads, int size) implements Table {
    static byte[] termsOf(Metadata meta) {
      var out = new ByteWriter();
      String key = meta.idempotencyKey();
      out.writeText(key == null ? "" : key);
      out.writeList(meta.tags(), out::writeText);
      return out.toBytes();
    }

    @Override
    public Terms terms(int[] rows) {
      byte[][] cells = terms.bytes(rows);
      return new Terms() {
        @Override
        public List<String> tags(int place) {
          var in = new ByteReader(cells[place]);
          in.skip(in.readCount());
          return in.readList(in::readText);
        }

        @Override
        public @Nullable String key(int place) {
          String key = new ByteReader(cells[place]).readText();
          return key.isEmpty() ? null : key;
        }
      };
    }

    @Override
    public byte[][] payloads(int[] rows) {
      return payloads.bytes(rows);
    }

    @Override
    public void forEachTerm(Consumer<String> visitor) {
      Terms all = terms(Kinds.range(0, size));
      for (int row = 0; row < size; row++) {
        all.tags(row).forEach(visitor);
        String key = all.key(row);
        if (key != null) visitor.accept(key);
      }
    }

    @Override
    public List<String> keys() {
      return IntStream.range(0, size)
          .mapToObj(terms(Kinds.range(0, size))::key)
          .flatMap(Stream::ofNullable)
          .toList();
    }

    @Override
    public void find(byte[] term, BitSet rows) {
      rows.set(0, size);
    }

    @Override
    public int heapBytes() {
      return 640;
    }
  }
}
