package dev.tidepool.runtime.aeron;

import dev.tidepool.runtime.host.Clock;
import java.nio.file.Path;
import java.util.function.LongSupplier;

/**
 * What a transport asks of the machine, besides a socket.
 *
 * @param folder for Aeron's files, inside a data folder that this process has locked
 * @param usableBytes on the folder's disk
 */
record Machine(Path folder, LongSupplier usableBytes, Clock clock, Dialler.Lookup lookup) {
  static Machine real(Path folder, Clock clock, Dialler.Lookup lookup) {
    return new Machine(folder, folder.resolveSibling(".").toFile()::getUsableSpace, clock, lookup);
  }
}
