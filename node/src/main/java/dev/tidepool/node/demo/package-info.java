/** {@code tidepool demo}: one workpiece, three node processes and a cut cable. */
package dev.tidepool.node.demo;
