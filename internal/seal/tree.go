package seal

import (
	"github.com/transparency-dev/merkle/compact"
	"github.com/transparency-dev/merkle/proof"
	"github.com/transparency-dev/merkle/rfc6962"
)

// A Tree is the Merkle tree of RFC 6962, section 2.1, over a batch's leaves.
type Tree struct {
	// levels[l][i] is the root of the i-th perfect subtree of 2^l leaves.
	levels [][][]byte
	root   []byte
}

var ranges = compact.RangeFactory{Hash: rfc6962.DefaultHasher.HashChildren}

func newTree(leaves [][]byte) *Tree {
	t := new(Tree)
	keep := func(id compact.NodeID, hash []byte) {
		if int(id.Level) == len(t.levels) {
			t.levels = append(t.levels, make([][]byte, 0, len(leaves)>>id.Level))
		}
		t.levels[id.Level] = append(t.levels[id.Level], hash)
	}
	// A range that starts at leaf 0 cannot fail to append or to give its root.
	r := ranges.NewEmptyRange(0)
	for _, leaf := range leaves {
		_ = r.Append(leaf, keep)
	}
	t.root, _ = r.GetRootHash(nil)
	return t
}

// Root returns the tree's head.
func (t *Tree) Root() []byte { return t.root }

// path returns the audit path of a leaf (RFC 6962, section 2.1.1).
func (t *Tree) path(index int) ([][]byte, error) {
	nodes, err := proof.Inclusion(uint64(index), uint64(len(t.levels[0])))
	if err != nil {
		return nil, err
	}
	hashes := make([][]byte, len(nodes.IDs))
	for i, id := range nodes.IDs {
		hashes[i] = t.levels[id.Level][id.Index]
	}
	return nodes.Rehash(hashes, rfc6962.DefaultHasher.HashChildren)
}

// checkPath is the counterpart of [Tree.path].
func checkPath(index, size int, leaf []byte, path [][]byte, root []byte) bool {
	return index >= 0 && proof.VerifyInclusion(rfc6962.DefaultHasher, uint64(index), uint64(size), leaf, path, root) == nil
}
