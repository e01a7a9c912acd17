package dev.tidepool.runtime.log;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;

/** A damaged block, while its events are gathered from peers. One thread at a time uses it. */
public final class LostBlock {
  private final Manifest manifest;
  private final Consumer<byte[]> whenWhole;
  private final Map<String, Part> parts = new TreeMap<>();

  private record Part(Span span, List<StoredEvent> gathered) {
    long next() {
      return span.from() + gathered.size();
    }
  }

  LostBlock(Manifest manifest, Consumer<byte[]> whenWhole) {
    this.manifest = manifest;
    this.whenWhole = whenWhole;
    for (Span span : manifest.streams())
      parts.put(span.stream(), new Part(span, new ArrayList<>()));
  }

  /** The same block, without what has been gathered. */
  LostBlock afresh() {
    return new LostBlock(manifest, whenWhole);
  }

  /** What to ask for. Different peers may each have a part of it. */
  public List<Span> missing() {
    return parts.values().stream()
        .filter(part -> part.next() < part.span.to())
        .map(part -> new Span(part.span.stream(), part.next(), part.span.to()))
        .toList();
  }

  /**
   * Takes those of the events that come next in their streams. With the last one the block is
   * written back, or all are dropped if they do not give the block's checksum.
   *
   * @return whether it has come any further
   */
  public boolean offer(List<StoredEvent> events) {
    boolean took = false;
    for (StoredEvent event : events) {
      Part part = parts.get(event.meta().stream());
      long offset = event.meta().offset();
      if (part != null && offset == part.next() && offset < part.span.to())
        took |= part.gathered.add(event);
    }
    if (!took || !missing().isEmpty()) return took;
    EventBlock block = EventBlock.of(inOrder());
    boolean isRight = block.manifest().equals(manifest);
    if (isRight) whenWhole.accept(block.bytes());
    else parts.values().forEach(part -> part.gathered.clear());
    return isRight;
  }

  private List<StoredEvent> inOrder() {
    var events = new ArrayList<StoredEvent>();
    for (Span span : manifest.spans()) {
      Part part = requireNonNull(parts.get(span.stream()));
      long first = part.span.from();
      events.addAll(part.gathered.subList((int) (span.from() - first), (int) (span.to() - first)));
    }
    return events;
  }
}
