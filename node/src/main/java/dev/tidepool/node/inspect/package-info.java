/** The command that shows how a twin stands. */
package dev.tidepool.node.inspect;
