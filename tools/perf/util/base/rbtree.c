// SPDX-License-Identifier: GPL-2.0
#include "util/base/rbtree.h"

static bool is_red(const struct rb_node *node)
{
	return node && node->red;
}

static int side_of(const struct rb_node *node)
{
	return node->parent->child[1] == node;
}

static struct rb_node *lowest(struct rb_node *node)
{
	while (node && node->child[0])
		node = node->child[0];
	return node;
}

static void attach(struct rb_node *parent, int side, struct rb_node *child)
{
	parent->child[side] = child;
	if (child)
		child->parent = parent;
}

/* Hangs heir, which may be NULL, where old hangs. */
static void replace(struct rb_tree *tree, const struct rb_node *old, struct rb_node *heir)
{
	if (old->parent)
		old->parent->child[side_of(old)] = heir;
	else
		tree->root = heir;
	if (heir)
		heir->parent = old->parent;
}

/* Rotates a node above its parent. */
static void lift(struct rb_tree *tree, struct rb_node *node)
{
	struct rb_node *parent = node->parent;
	int side = side_of(node);

	replace(tree, parent, node);
	attach(parent, side, node->child[!side]);
	attach(node, !side, parent);
}

void rb_tree__insert(struct rb_tree *tree, struct rb_node *node)
{
	struct rb_node **link = &tree->root, *parent = NULL;

	for (; *link; link = &parent->child[node->key >= parent->key])
		parent = *link;
	*node = (struct rb_node){ .key = node->key, .parent = parent, .red = true };
	*link = node;

	while (is_red(parent = node->parent)) {
		struct rb_node *grand = parent->parent, *uncle = grand->child[!side_of(parent)];

		grand->red = true;
		if (is_red(uncle)) {
			parent->red = uncle->red = false;
			node = grand;
			continue;
		}
		if (side_of(node) != side_of(parent)) {
			lift(tree, node);
			parent = node;
		}
		parent->red = false;
		lift(tree, parent);
		break;
	}
	tree->root->red = false;
}

/* The paths through node, a child of parent that may be NULL, are one black node short. */
static void rebalance(struct rb_tree *tree, struct rb_node *parent, struct rb_node *node)
{
	while (parent && !is_red(node)) {
		int far = parent->child[0] == node;
		struct rb_node *sibling = parent->child[far];

		if (sibling->red) {
			sibling->red = false;
			parent->red = true;
			lift(tree, sibling);
		} else if (is_red(sibling->child[far])) {
			sibling->red = parent->red;
			parent->red = sibling->child[far]->red = false;
			lift(tree, sibling);
			return;
		} else if (is_red(sibling->child[!far])) {
			sibling->red = true;
			sibling->child[!far]->red = false;
			lift(tree, sibling->child[!far]);
		} else {
			sibling->red = true;
			node = parent;
			parent = node->parent;
		}
	}
	if (node)
		node->red = false;
}

void rb_tree__erase(struct rb_tree *tree, struct rb_node *node)
{
	struct rb_node *moved = node->child[0] && node->child[1] ? lowest(node->child[1]) : node;
	struct rb_node *child = moved->child[!moved->child[0]], *parent = moved->parent;
	bool was_red = moved->red;

	replace(tree, moved, child);
	if (moved != node) {
		replace(tree, node, moved);
		attach(moved, 0, node->child[0]);
		attach(moved, 1, node->child[1]);
		moved->red = node->red;
		if (parent == node)
			parent = moved;
	}
	if (!was_red)
		rebalance(tree, parent, child);
}

struct rb_node *rb_tree__first(const struct rb_tree *tree)
{
	return lowest(tree->root);
}

struct rb_node *rb_node__next(struct rb_node *node)
{
	if (node->child[1])
		return lowest(node->child[1]);
	while (node->parent && side_of(node))
		node = node->parent;
	return node->parent;
}
