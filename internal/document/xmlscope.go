package document

import "sealbook/internal/document/fields"

// repeats counts names without allocating while they are few.
type repeats struct {
	names  [12]string
	counts [12]int32
}

// A sibling is a name among the children of one element.
type sibling struct {
	parent int32
	name   string
}

// position counts a child among those of its name, from 1.
func (p *xmlParser) position(parent *element, name string) int32 {
	r := &parent.repeats
	for i := range r.names {
		if r.counts[i] == 0 || r.names[i] == name {
			r.names[i] = name
			r.counts[i]++
			return r.counts[i]
		}
	}
	if p.siblings == nil || len(p.siblings) > maxFields/8 {
		p.siblings = map[sibling]int32{}
	}
	key := sibling{parent.id, name}
	p.siblings[key]++
	return p.siblings[key]
}

// namespaces holds the prefixes in force.
type namespaces struct {
	bound map[string]namespace
	undo  []binding
}

type namespace struct {
	uri      string
	standard *fields.Standard
}

type binding struct {
	prefix   string
	previous namespace
	wasBound bool
}

func (n *namespaces) bind(prefix, uri string) {
	if n.bound == nil {
		n.bound = map[string]namespace{}
	}
	previous, wasBound := n.bound[prefix]
	n.undo = append(n.undo, binding{prefix, previous, wasBound})
	n.bound[prefix] = namespace{uri, fields.ForNamespace(uri)}
}

// restore undoes all but the first count declarations.
func (n *namespaces) restore(count int) {
	for ; len(n.undo) > count; n.undo = n.undo[:len(n.undo)-1] {
		if b := n.undo[len(n.undo)-1]; b.wasBound {
			n.bound[b.prefix] = b.previous
		} else {
			delete(n.bound, b.prefix)
		}
	}
}
