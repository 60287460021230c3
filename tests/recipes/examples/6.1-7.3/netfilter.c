#include <net/netfilter/nf_tables.h>
#include "example.h"

static struct nft_expr_type type;
static const struct nft_expr_ops ops = {
	.type = &type,
	.size = NFT_EXPR_SIZE(0),
	.reduce = NFT_REDUCE_READONLY,
};
static struct nft_expr_type type = { .name = "example", .ops = &ops, .owner = THIS_MODULE };

static void run(void)
{
	say("%d", nft_register_expr(&type));
	nft_unregister_expr(&type);
}
EXAMPLE(run);
