/** What a node keeps in its data folder beside the log: apps' secrets and their blobs. */
package dev.tidepool.node.storage;
