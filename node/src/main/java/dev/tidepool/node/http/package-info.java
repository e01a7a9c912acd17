/** The HTTP server: who may call, how errors look, and how answers are streamed. */
package dev.tidepool.node.http;
