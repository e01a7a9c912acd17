/** What a node is handed by whatever runs it: real threads and Akka, or a simulation. */
package dev.tidepool.runtime.host;
