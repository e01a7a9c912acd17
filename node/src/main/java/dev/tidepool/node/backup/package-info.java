/** Copies a running node: the {@code backup} command, and the node's side. */
package dev.tidepool.node.backup;
