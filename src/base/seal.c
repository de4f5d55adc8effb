#include "base/seal.h"

#include <glib.h>
#include <nettle/gcm.h>
#include <nettle/memops.h>
#include <nettle/sha2.h>
#include <string.h>
#include <sys/random.h>

/* A sealed text is a nonce, the cipher text and a tag. */
enum { NONCE_BYTES = GCM_IV_SIZE, TAG_BYTES = GCM_DIGEST_SIZE };

struct seal_key seal_key_from_text(const char *text)
{
	struct seal_key key = { 0 };
	struct sha256_ctx hash;

	sha256_init(&hash);
	sha256_update(&hash, strlen(text), (const uint8_t *)text);
	sha256_digest(&hash, sizeof(key.bytes), key.bytes);

	g_autofree char *id = g_compute_hmac_for_string(G_CHECKSUM_SHA256, key.bytes,
							sizeof(key.bytes), "id", -1);

	g_strlcpy(key.id, id, sizeof(key.id));
	return key;
}

static void begin(struct gcm_aes256_ctx *cipher, const struct seal_key *key, const uint8_t *nonce,
		  const char *context)
{
	gcm_aes256_set_key(cipher, key->bytes);
	gcm_aes256_set_iv(cipher, NONCE_BYTES, nonce);
	gcm_aes256_update(cipher, strlen(context), (const uint8_t *)context);
}

char *seal_text(const struct seal_key *key, const char *context, const char *text)
{
	size_t size = strlen(text);
	g_autofree uint8_t *box = g_malloc(NONCE_BYTES + size + TAG_BYTES);
	struct gcm_aes256_ctx cipher;

	if (getrandom(box, NONCE_BYTES, 0) != NONCE_BYTES)
		g_error("the kernel gives no random bytes");
	begin(&cipher, key, box, context);
	gcm_aes256_encrypt(&cipher, size, box + NONCE_BYTES, (const uint8_t *)text);
	gcm_aes256_digest(&cipher, TAG_BYTES, box + NONCE_BYTES + size);
	return g_base64_encode(box, NONCE_BYTES + size + TAG_BYTES);
}

char *seal_open(const struct seal_key *key, const char *context, const char *sealed)
{
	size_t size;
	g_autofree uint8_t *box = g_base64_decode(sealed, &size);

	if (size < NONCE_BYTES + TAG_BYTES)
		return NULL;
	size -= NONCE_BYTES + TAG_BYTES;

	g_autofree char *text = g_malloc0(size + 1);
	struct gcm_aes256_ctx cipher;
	uint8_t tag[TAG_BYTES];

	begin(&cipher, key, box, context);
	gcm_aes256_decrypt(&cipher, size, (uint8_t *)text, box + NONCE_BYTES);
	gcm_aes256_digest(&cipher, TAG_BYTES, tag);
	return memeql_sec(tag, box + NONCE_BYTES + size, TAG_BYTES) ? g_steal_pointer(&text) : NULL;
}
