package dev.tidepool.node.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidepool.node.storage.Secrets;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.Base64;
import java.util.Optional;
import java.util.function.LongSupplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/**
 * Issues and checks tokens. A token carries its own claims, signed with a key that lasts for one
 * run, so any number of them take no memory.
 */
public final class Tokens {
  private static final Duration LIFETIME = Duration.ofHours(24);
  private static final Pattern FORM = Pattern.compile("([\\w-]+)\\.([\\w-]{43})");
  private static final String HMAC = "HmacSHA256";
  private static final Base64.Encoder BASE64 = Base64.getUrlEncoder().withoutPadding();

  private final @Nullable Secrets secrets;
  private final LongSupplier monotonicNanos;
  private final byte[] key = new byte[32];

  /**
   * @param secrets null on a node that trusts whoever can reach it
   */
  public Tokens(@Nullable Secrets secrets, LongSupplier monotonicNanos) {
    this.secrets = secrets;
    this.monotonicNanos = monotonicNanos;
    new SecureRandom().nextBytes(key);
  }

  public String issue(String appId, @Nullable String secret) {
    Caller caller =
        identify(appId, secret)
            .orElseThrow(
                () ->
                    ErrorCode.APP_UNAUTHORIZED.because(
                        "This node needs a valid secret of %s in the manifest's \"signature\". Its operator issues one with \"tidepool secret issue\"."
                            .formatted(appId)));
    long expiryNanos = monotonicNanos.getAsLong() + LIFETIME.toNanos();
    String claims = expiryNanos + " " + appId + " " + caller.operator() + " " + caller.secretId();
    String encoded = BASE64.encodeToString(claims.getBytes(UTF_8));
    return encoded + "." + signature(encoded);
  }

  public Caller holderOf(String token) {
    Matcher parts = FORM.matcher(token);
    if (!parts.matches()) {
      throw ErrorCode.TOKEN_INVALID.because("That is not a token. Get one from POST /api/v2/auth.");
    }
    byte[] expected = signature(parts.group(1)).getBytes(UTF_8);
    if (!MessageDigest.isEqual(expected, parts.group(2).getBytes(UTF_8))) throw expired();
    String[] claims =
        new String(Base64.getUrlDecoder().decode(parts.group(1)), UTF_8).split(" ", 4);
    var caller = new Caller(claims[1], Boolean.parseBoolean(claims[2]), claims[3]);
    if (monotonicNanos.getAsLong() - Long.parseLong(claims[0]) > 0 || isRevoked(caller)) {
      throw expired();
    }
    return caller;
  }

  public boolean isRevoked(Caller caller) {
    return secrets != null && !secrets.isValid(caller.secretId());
  }

  /** Clients log in again on this code alone. */
  public static ApiException expired() {
    return ErrorCode.TOKEN_EXPIRED.because(
        "The token has expired, the node has restarted, or the app's secret was revoked. Log in again.");
  }

  /** Whether the secret is that app's, or the node asks for none. */
  public boolean admits(String appId, @Nullable String secret) {
    return identify(appId, secret).isPresent();
  }

  private Optional<Caller> identify(String appId, @Nullable String secret) {
    if (secrets == null) return Optional.of(new Caller(appId, true, ""));
    return Optional.ofNullable(secret)
        .flatMap(secrets::find)
        .filter(grant -> grant.appId().equals(appId))
        .map(grant -> new Caller(appId, grant.operator(), grant.id()));
  }

  private String signature(String claims) {
    try {
      Mac mac = Mac.getInstance(HMAC);
      mac.init(new SecretKeySpec(key, HMAC));
      return BASE64.encodeToString(mac.doFinal(claims.getBytes(UTF_8)));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("This JVM lacks " + HMAC + ".", e);
    }
  }
}
