/** The {@code node} command, its settings, and the operator's commands for keys and secrets. */
package dev.tidepool.node.serve;
