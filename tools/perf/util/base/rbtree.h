/* SPDX-License-Identifier: GPL-2.0 */
/* The textbook red-black tree, keyed by a number. Equal keys keep the order of insertion. */
#ifndef BRBE_BASE_RBTREE_H
#define BRBE_BASE_RBTREE_H

#include "util/base/types.h"

struct rb_node {
	u64 key;
	struct rb_node *parent, *child[2]; /* 0 is the lower side */
	bool red;
};

struct rb_tree {
	struct rb_node *root;
};

/* Set the node's key first. The caller owns the nodes. */
void rb_tree__insert(struct rb_tree *tree, struct rb_node *node);
/* A node with two children gives its place to its successor. */
void rb_tree__erase(struct rb_tree *tree, struct rb_node *node);
struct rb_node *rb_tree__first(const struct rb_tree *tree);
struct rb_node *rb_node__next(struct rb_node *node);

#endif
