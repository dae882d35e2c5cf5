package falcon

func decodePublicKey(encoded []byte) (h []int64, ok bool) {
	if len(encoded) != PublicKeySize || encoded[0] != PublicKeyHeader {
		return nil, false
	}
	bits := bitReader{data: encoded[1:]}
	h = make([]int64, N)
	for i := range h {
		if h[i] = bits.read(14); h[i] >= Q {
			return nil, false
		}
	}
	return h, true
}

// decodeSignature reads each coefficient as a sign, seven low bits and the rest in unary.
func decodeSignature(encoded []byte) (nonce []byte, s2 []int64, ok bool) {
	if len(encoded) != SignatureSize || encoded[0] != SignatureHeader {
		return nil, nil, false
	}
	bits := bitReader{data: encoded[1+NonceSize:]}
	s2 = make([]int64, N)
	for i := range s2 {
		negative, magnitude := bits.read(1) == 1, bits.read(7)
		for bits.read(1) == 0 {
			// This bound also refuses input that ends early, since only zeros follow it.
			if magnitude += 1 << 7; magnitude > MaxCoefficient {
				return nil, nil, false
			}
		}
		if negative && magnitude == 0 {
			return nil, nil, false
		}
		if s2[i] = magnitude; negative {
			s2[i] = -magnitude
		}
	}
	for !bits.exhausted() {
		if bits.read(1) != 0 {
			return nil, nil, false
		}
	}
	return encoded[1 : 1+NonceSize], s2, true
}

// A bitReader yields its data's bits, most significant first, and then zeros.
type bitReader struct {
	data     []byte
	position int
}

func (r *bitReader) exhausted() bool { return r.position >= 8*len(r.data) }

func (r *bitReader) read(width int) (value int64) {
	for range width {
		value <<= 1
		if !r.exhausted() {
			value |= int64(r.data[r.position/8] >> (7 - r.position%8) & 1)
			r.position++
		}
	}
	return value
}
