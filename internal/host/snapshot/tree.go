package snapshot

import (
	"bytes"
	"crypto/sha256"
)

// A node is an entry, with what lets the next walk pass over it quickly.
type node struct {
	name string
	Entry
	plain    bool   // the rules need not be asked again
	stamp    stamp  // of the file that gave Hash, or of the folder that gave children
	children []node // by name
}

// entrySize is that of an encoded entry, which follows its name and a zero byte.
const entrySize = 1 + 2 + sha256.Size

// putFolder saves a listing. Equal folders get one address, so an unchanged one costs nothing.
func (p *pack) putFolder(children []node) (Hash, error) {
	data := make([]byte, 0, len(children)*(entrySize+24))
	for i := range children {
		n := &children[i]
		data = append(append(data, n.name...), 0, byte(n.Kind))
		data = append(order.AppendUint16(data, n.Mode), n.Hash[:]...)
	}
	return p.put(data)
}

// children lists a saved folder. Any other entry has none.
func (p *pack) children(e Entry) (children []node, err error) {
	if e.Kind != Folder {
		return nil, nil
	}
	data, err := p.get(e.Hash)
	if err != nil {
		return nil, err
	}
	for len(data) > 0 {
		name, rest, _ := bytes.Cut(data, []byte{0})
		if len(rest) < entrySize {
			return nil, errDamaged
		}
		children = append(children, node{name: string(name), Entry: Entry{Kind(rest[0]), order.Uint16(rest[1:]), Hash(rest[3:])}})
		data = rest[entrySize:]
	}
	return children, nil
}

// topOf is the folder whose children are a snapshot's roots.
func topOf(snapshot Hash) Entry { return Entry{Kind: Folder, Hash: snapshot} }
