package dev.tidepool.node.backup;

import static dev.tidepool.node.cli.Text.quoted;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.tidepool.node.cli.BadInputException;
import dev.tidepool.runtime.store.DataFolder;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Set;
import java.util.function.LongConsumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;

/**
 * A backup in the making. Until all of it is on disk, its format file says that it is unfinished,
 * and no node opens it. Closing an unfinished copy removes it.
 */
final class Copy implements AutoCloseable {
  private static final Pattern PLAIN_NAME = Pattern.compile("[a-z][a-z0-9.-]*");
  private static final String PART = ".part";

  private final Path folder;
  private final Deque<Path> made = new ArrayDeque<>();
  private long bytes;

  private Copy(Path folder) {
    this.folder = folder;
  }

  static Copy into(Path folder) throws IOException {
    var copy = new Copy(folder);
    try {
      if (Files.notExists(folder)) copy.made.push(Files.createDirectories(folder));
      try (Stream<Path> present = Files.list(folder)) {
        if (present.findAny().isPresent()) {
          throw new BadInputException(
              "%s is not empty, and a backup never overwrites. Name a new folder."
                  .formatted(folder));
        }
      }
      copy.write(
          DataFolder.FORMAT_FILE,
          new ByteArrayInputStream(DataFolder.UNFINISHED.getBytes(UTF_8)),
          done -> {});
      copy.bytes = 0;
      return copy;
    } catch (IOException e) {
      copy.close();
      throw new BadInputException(
          "Cannot make a backup in %s. Name a new folder where you may write.".formatted(folder),
          e);
    }
  }

  /** Takes a ZIP archive whose last file is the format file, and returns the size of its files. */
  long unpack(InputStream archive, LongConsumer progress) throws IOException {
    var zip = new ZipInputStream(new BufferedInputStream(archive, 1 << 16));
    var names = new ArrayList<String>();
    while (!names.contains(DataFolder.FORMAT_FILE)) {
      ZipEntry entry = zip.getNextEntry();
      if (entry == null) throw new EOFException("the node's answer ended early");
      if (!PLAIN_NAME.matcher(entry.getName()).matches()) {
        throw new IOException("the node sent a file called " + quoted(entry.getName()));
      }
      write(entry.getName() + PART, zip, progress);
      names.add(entry.getName());
    }
    for (String name : names) {
      if (name.equals(DataFolder.FORMAT_FILE)) syncFolder();
      made.push(
          Files.move(
              folder.resolve(name + PART), folder.resolve(name), StandardCopyOption.ATOMIC_MOVE));
    }
    syncFolder();
    made.clear();
    return bytes;
  }

  @Override
  public void close() throws IOException {
    while (!made.isEmpty()) Files.deleteIfExists(made.pop());
  }

  private void write(String name, InputStream content, LongConsumer progress) throws IOException {
    Path file = folder.resolve(name);
    try (var channel = FileChannel.open(file, Set.of(CREATE_NEW, WRITE), ownerOnly())) {
      made.push(file);
      OutputStream out = Channels.newOutputStream(channel);
      var buffer = new byte[1 << 18];
      for (int read; (read = content.readNBytes(buffer, 0, buffer.length)) > 0; ) {
        out.write(buffer, 0, read);
        bytes += read;
        progress.accept(bytes);
      }
      channel.force(true);
    }
  }

  private void syncFolder() throws IOException {
    if (!isPosix()) return;
    try (var channel = FileChannel.open(folder)) {
      channel.force(true);
    }
  }

  private FileAttribute<?>[] ownerOnly() {
    return isPosix()
        ? new FileAttribute<?>[] {
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------"))
        }
        : new FileAttribute<?>[0];
  }

  private boolean isPosix() {
    return folder.getFileSystem().supportedFileAttributeViews().contains("posix");
  }
}
