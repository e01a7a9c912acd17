/** Brings history into a node: the {@code import} command, its readers, and the node's side. */
package dev.tidepool.node.imports;
