package fields

import (
	"strings"
	"sync"
)

// maxNodes bounds a Tree, whose names come from the document.
const maxNodes = 1 << 15

// dataKey stands for all keys that are values, such as dates: they mean the same.
const dataKey = "00000"

// A Tree remembers what each path of a JSON or XML document means, so that a
// path is looked up in the tables once however often it recurs.
type Tree struct {
	roots map[*Standard]*Node
	nodes int
}

// Most documents are small and like the last one, so trees are used again.
var trees = sync.Pool{New: func() any { return &Tree{roots: map[*Standard]*Node{}} }}

// NewTree returns a Tree for use by one goroutine.
func NewTree() *Tree { return trees.Get().(*Tree) }

// Release hands the Tree on to another document. Its nodes may no longer be used.
func (t *Tree) Release() {
	if t.nodes < maxNodes/2 {
		trees.Put(t)
	}
}

// A Node is a path of names, without positions in arrays.
type Node struct {
	Key
	// Label is the node's name, unless that may be data.
	Label       string
	Familiarity Familiarity
	// Standard is nil outside the standards that have a table.
	Standard *Standard
	// NamesPair and HoldsPair mark the two members of a name and value pair.
	NamesPair, HoldsPair bool

	tree     *Tree
	parent   *Node
	name     string
	children map[string]*Node
}

// Root is the node above a document's outermost names.
func (t *Tree) Root(standard *Standard) *Node {
	if t.roots[standard] == nil {
		t.roots[standard] = &Node{tree: t, Standard: standard}
	}
	return t.roots[standard]
}

// Child is the node of a name under n.
func (n *Node) Child(standard *Standard, name string) *Node {
	if child := n.children[name]; child != nil && child.Standard == standard {
		return child
	}
	if name != dataKey && IsValue(name) {
		return n.Child(standard, dataKey)
	}
	name = strings.Clone(name) // or the tree would pin the document's text
	child := n.newChild(standard, name)
	if n.tree.nodes < maxNodes {
		if n.children == nil {
			n.children = map[string]*Node{}
		}
		n.children[name] = child
		n.tree.nodes++
	}
	return child
}

func (n *Node) newChild(standard *Standard, name string) *Node {
	child := &Node{tree: n.tree, parent: n, name: name, Label: name, Standard: standard, Familiarity: Known}
	switch strings.ToLower(name) {
	case "name", "key", "id", "type", "label":
		child.NamesPair = true
	case "field":
		child.NamesPair, child.HoldsPair = true, true
	case "value", "attribute", "property", "param":
		child.HoldsPair = true
	}
	if standard.describe(child) {
		// A pattern such as * matches any name, so only those written as a standard's are taken on trust.
		if !isPascalCase(strings.TrimLeft(name[strings.LastIndexByte(name, ':')+1:], "_@")) {
			child.Familiarity = Recognise(name)
		}
		return child
	}
	if child.Familiarity = Recognise(name); child.Familiarity <= Strange {
		// Under a key that is data, such as an order's number, the parent's meaning goes on.
		child.Label = n.Label
		if child.Familiarity == Data {
			child.Key = n.Key
			return child
		}
	}
	child.Key = n.Key.Child(name[strings.LastIndexByte(name, ':')+1:])
	return child
}

func isPascalCase(name string) bool {
	return name == "" || isUpper(name[0]) && strings.Trim(name, letters) == ""
}

// Pair is the node of a value that a sibling or an attribute names, as in
// <attribute id="urn:epcglobal:cbv:mda#city">.
func (n *Node) Pair(name string) *Node {
	return n.Child(n.Standard, name[strings.LastIndexAny(name, "#:/")+1:])
}
