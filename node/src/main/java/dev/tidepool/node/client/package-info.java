/** How commands reach a node. It loads no server, so that they start quickly. */
package dev.tidepool.node.client;
