/** The commands that show how a node and its twins stand. */
package dev.tidepool.node.inspect;
