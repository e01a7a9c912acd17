package dev.tidepool.node.http;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BlobsTest {
  @TempDir Path data;

  @Test
  void blobsOutliveARestartAndBelongToOneApp() {
    try (var node = new TestNode(data)) {
      node.call("PUT", "/blob/-/a/b", "not JSON", "Content-Type", "text/x-note");
      assertThat(node.call("PUT", "/blob/-/empty", "").status()).isEqualTo(204);
    }
    try (var node = new TestNode(data)) {
      var blob = node.get("/blob/-/a/b");
      assertThat(blob.body()).isEqualTo("not JSON");
      assertThat(blob.response().headers().firstValue("Content-Type")).hasValue("text/x-note");
      assertThat(node.get("/blob/-/empty").status()).isEqualTo(200);
      node.logIn("com.example.other", "");
      assertThat(node.get("/blob/-/a/b").status()).isEqualTo(204);
      assertThat(node.get("/blob/" + TestNode.APP + "/a/b").status()).isEqualTo(403);
    }
  }

  @Test
  void pathsAreKeysInATree() {
    try (var node = new TestNode(data)) {
      for (String key : List.of("a/1", "a/2", "a-", "a0", "%2E%2E", "x%2Fy", "%C3%A9+%25_")) {
        assertThat(node.call("PUT", "/blob/-/top/" + key, "1234").status()).isEqualTo(204);
      }
      JsonNode top = node.get("/blob/-/top").json();
      assertThat(top.fieldNames()).toIterable().containsOnly("a", "a-", "a0", "..", "x/y", "é+%_");
      assertThat(top.at("/a/type").asText()).isEqualTo("folder");
      assertThat(top.at("/a0/originalSize").asInt()).isEqualTo(4);

      node.call("PUT", "/blob/-/top/a", "above");
      assertThat(node.get("/blob/-/top/a/1").status()).isEqualTo(204);
      node.call("PUT", "/blob/-/top/a/3", "below");
      assertThat(node.get("/blob/-/top/a").json().fieldNames()).toIterable().containsOnly("3");
      node.call("DELETE", "/blob/-/top/a", "");
      assertThat(node.get("/blob/-/top").json()).hasSize(5);
    }
  }
}
