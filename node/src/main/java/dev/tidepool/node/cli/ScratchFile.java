package dev.tidepool.node.cli;

import java.io.DataInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;

/** A temporary file for what must not fill the memory. It goes with its process. */
public final class ScratchFile implements AutoCloseable {
  public record Extent(long position, int length) {}

  private final FileChannel file;

  public ScratchFile() {
    try {
      file =
          FileChannel.open(
              Files.createTempFile("tidepool", ""),
              StandardOpenOption.READ,
              StandardOpenOption.WRITE,
              StandardOpenOption.DELETE_ON_CLOSE);
    } catch (IOException e) {
      throw failure(e);
    }
  }

  public Extent append(byte[] bytes) {
    try {
      var extent = new Extent(file.size(), bytes.length);
      Channels.newOutputStream(file.position(extent.position)).write(bytes);
      return extent;
    } catch (IOException e) {
      throw failure(e);
    }
  }

  public byte[] read(Extent extent) {
    try {
      var bytes = new byte[extent.length];
      new DataInputStream(Channels.newInputStream(file.position(extent.position))).readFully(bytes);
      return bytes;
    } catch (IOException e) {
      throw failure(e);
    }
  }

  @Override
  public void close() throws IOException {
    file.close();
  }

  private static UncheckedIOException failure(IOException cause) {
    return new UncheckedIOException(
        "Cannot keep a temporary file in %s (%s). Make room there, or name another folder with JAVA_OPTS=-Djava.io.tmpdir=DIR."
            .formatted(System.getProperty("java.io.tmpdir"), cause.getMessage()),
        cause);
  }
}
