package verify

import (
	"encoding/hex"
	"errors"
	"io"

	"github.com/writ/writ/verify/canonical"
	"github.com/writ/writ/verify/format"
	"github.com/writ/writ/verify/replay"
)

const maxLevel = 52

func (v *verifier) readRecords() error {
	var awaited []uint64
	for _, c := range v.commissions.all {
		awaited = append(awaited, c.head.Size)
	}
	if v.Earlier != nil {
		awaited = append(awaited, v.Earlier.Size)
	}
	v.tree, v.replay = newTree(awaited), replay.New(v.scope, v.commissions.replayed)
	grower := newGrower(v.tree)
	err := v.readToClaim(grower)
	grower.finish()
	switch {
	case err != nil:
		return err
	case v.tree.size != v.checkpoint.Size:
		return format.MissingRecords
	case v.tree.root() != v.checkpoint.Root:
		return atLine(checkpointLine, format.TreeMismatch)
	}
	return nil
}

func (v *verifier) readToClaim(grower *grower) error {
	var record replay.Record
	for size := uint64(0); ; {
		line, err := v.lines.next()
		switch {
		case v.unclaimed && errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		case line.IsObject():
			record.Read(line)
			if index, ok := record.Index.Count(); !ok || index != size || size == v.checkpoint.Size {
				return format.WrongIndex
			}
			grower.addRecord(line)
			if v.refused == nil {
				v.refused = atLine(v.lines.number, v.replay.Step(size, &record))
			}
			v.records++
			size++
		case line.First().Is(format.ClaimTag):
			v.claim = line
			return nil
		default:
			gap, err := v.readGap(line, size)
			if err != nil {
				return err
			}
			grower.add(gap)
			size += 1 << gap.level
		}
	}
}

func (v *verifier) readGap(line canonical.Value, size uint64) (gap entry, err error) {
	var hash format.Hash
	if format.DecodeLine(line, format.GapTag, &gap.level, &hash) != nil || gap.level > maxLevel {
		return gap, format.MalformedLine
	}
	if leaves := uint64(1) << gap.level; !v.partial() || size%leaves != 0 || size+leaves > v.checkpoint.Size {
		return gap, format.BadGap
	}
	v.selects(line)
	_, err = hex.Decode(gap.hash[:], []byte(hash))
	return gap, err
}

func (v *verifier) endReplay() error {
	if v.refused != nil {
		return v.refused
	}
	return v.replay.End(v.checkpoint.Time)
}
