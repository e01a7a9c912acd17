/** The commands that publish and read events. */
package dev.tidepool.node.events;
