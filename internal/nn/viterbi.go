package nn

// impossible is the score of a path that is not well formed.
const impossible = -1e30

// viterbi sets tags to the path of the highest score (equation 19). It keeps
// only each tag's best score, in best, and finds the choices again on the way
// back, where they cost a token's work for one tag instead of for all.
func (c *CRF) viterbi(tags []int, best, scores []float32) {
	var a [Positions][Positions]float32
	for from := range a {
		copy(a[from][:], c.A.Row(from))
	}
	cols := len(scores) / len(tags)
	outside, end, single := float32(0), float32(impossible), float32(impossible)
	for i := range tags {
		enter := func(p Position) float32 {
			return larger(outside+a[Outside][p], larger(end+a[End][p], single+a[Single][p]))
		}
		toOutside, toBegin, toSingle := enter(Outside), enter(Begin), enter(Single)
		now, emitted := row(best, cols, i), row(scores, cols, i)
		before := row(best, cols, max(i-1, 0))
		now[0] = toOutside + emitted[0]
		outside, end, single = now[0], impossible, impossible
		for k := 0; k+Positions <= cols; k += 4 {
			n, e, b := quad32(now[k:]), quad32(emitted[k:]), quad32(before[k:])
			begun, inside := b[Begin], b[Inside]
			if i == 0 {
				begun, inside = impossible, impossible
			}
			n[Begin], n[Single] = toBegin+e[Begin], toSingle+e[Single]
			n[Inside] = larger(begun+a[Begin][Inside], inside+a[Inside][Inside]) + e[Inside]
			n[End] = larger(begun+a[Begin][End], inside+a[Inside][End]) + e[End]
			end, single = larger(end, n[End]), larger(single, n[Single])
		}
	}

	var into [Positions]float32 // the transitions into the tag after, none at the end
	next, typ := Outside, -1
	for i := len(tags) - 1; i >= 0; i-- {
		now := row(best, cols, i)
		if next == Inside || next == End {
			tags[i] = Tag(Begin, typ)
			if now[Tag(Inside, typ)]+into[Inside] > now[tags[i]]+into[Begin] {
				tags[i] = Tag(Inside, typ)
			}
		} else {
			tags[i] = bestCloser(now, &into)
		}
		next, typ = SplitTag(tags[i])
		for from := range into {
			into[from] = a[from][next]
		}
	}
}

func bestCloser(best []float32, into *[Positions]float32) int {
	tag, top := 0, best[0]+into[Outside]
	for k := 0; k+Positions <= len(best); k += 4 {
		if score := best[k+int(End)] + into[End]; score > top {
			tag, top = k+int(End), score
		}
		if score := best[k+int(Single)] + into[Single]; score > top {
			tag, top = k+int(Single), score
		}
	}
	return tag
}

// larger is max without its care for NaN and signed zeros, which takes five instructions.
func larger(a, b float32) float32 {
	if a > b {
		return a
	}
	return b
}
