#include <crypto/aead.h>
#include <crypto/hash.h>
#include <crypto/sha2.h>
#include <crypto/skcipher.h>
#include "example.h"

static void cipher_done(struct crypto_async_request *request, int error)
{
	say("%s: %d", (char *)request->data, error);
}

static void hash_done(struct crypto_async_request *request, int error)
{
	say("%s: %d", (char *)request->data, error);
}

static void sealing_done(struct crypto_async_request *request, int error)
{
	say("%s: %d", (char *)request->data, error);
}

/* Plays the algorithm's part, which differs between kernels only in what it passes. */
static void finish(struct crypto_async_request *request, int error)
{
	void (*complete_it)(void *, int) = (void *)request->complete;
	bool takes_data = !__builtin_types_compatible_p(crypto_completion_t, typeof(&finish));

	complete_it(takes_data ? request->data : request, error);
}

static void run(void)
{
	static struct skcipher_request cipher;
	static struct ahash_request hash;
	static struct aead_request sealing;
	struct sha256_state state;
	u8 digest[SHA256_DIGEST_SIZE];

	skcipher_request_set_callback(&cipher, 0, cipher_done, "cipher");
	ahash_request_set_callback(&hash, 0, hash_done, "hash");
	aead_request_set_callback(&sealing, 0, sealing_done, "sealing");
	finish(&cipher.base, 0);
	finish(&hash.base, -EINPROGRESS);
	finish(&sealing.base, -EBADMSG);
	sha256_init(&state);
	sha256_update(&state, "abc", 3);
	sha256_final(&state, digest);
	say("%32phN", digest);
}
EXAMPLE(run);
