#include "base/seal.h"

#include <glib.h>
#include <gnutls/crypto.h>
#include <string.h>

enum { NONCE_BYTES = 12, TAG_BYTES = 16 };

struct seal_key seal_key_from_text(const char *text)
{
	struct seal_key key = { 0 };

	gnutls_hash_fast(GNUTLS_DIG_SHA256, text, strlen(text), key.bytes);

	g_autofree char *id = g_compute_hmac_for_string(G_CHECKSUM_SHA256, key.bytes,
							sizeof(key.bytes), "id", -1);

	g_strlcpy(key.id, id, sizeof(key.id));
	return key;
}

static gnutls_aead_cipher_hd_t open_cipher(const struct seal_key *key)
{
	gnutls_datum_t datum = { (unsigned char *)key->bytes, sizeof(key->bytes) };
	gnutls_aead_cipher_hd_t cipher;

	if (gnutls_aead_cipher_init(&cipher, GNUTLS_CIPHER_AES_256_GCM, &datum))
		g_error("AES-256-GCM is not available");
	return cipher;
}

char *seal_text(const struct seal_key *key, const char *context, const char *text)
{
	gnutls_aead_cipher_hd_t cipher = open_cipher(key);
	size_t size = strlen(text) + TAG_BYTES;
	g_autofree unsigned char *box = g_malloc(NONCE_BYTES + size);

	if (gnutls_rnd(GNUTLS_RND_RANDOM, box, NONCE_BYTES) ||
	    gnutls_aead_cipher_encrypt(cipher, box, NONCE_BYTES, context, strlen(context),
				       TAG_BYTES, text, strlen(text), box + NONCE_BYTES, &size))
		g_error("cannot encrypt");
	gnutls_aead_cipher_deinit(cipher);
	return g_base64_encode(box, NONCE_BYTES + size);
}

char *seal_open(const struct seal_key *key, const char *context, const char *sealed)
{
	size_t size;
	g_autofree unsigned char *box = g_base64_decode(sealed, &size);

	if (size < NONCE_BYTES + TAG_BYTES)
		return NULL;

	gnutls_aead_cipher_hd_t cipher = open_cipher(key);
	g_autofree char *text = g_malloc0(size);
	int problem = gnutls_aead_cipher_decrypt(cipher, box, NONCE_BYTES, context, strlen(context),
						 TAG_BYTES, box + NONCE_BYTES, size - NONCE_BYTES,
						 text, &size);

	gnutls_aead_cipher_deinit(cipher);
	return problem ? NULL : g_steal_pointer(&text);
}
