package kernel

// LSTMForward takes one step for one sequence. On entry gates holds the four
// pre-activations in PyTorch's order (input, forget, candidate, output), each
// as long as cell; on return it holds them activated, as LSTMBackward needs
// them. prev is the cell state of the step before, and may be cell.
func LSTMForward(gates, prev, cell, hidden []float32) {
	sameLength(len(gates), 4*len(prev), 4*len(cell), 4*len(hidden))
	active.lstmForward(gates, prev, cell, hidden)
}

// LSTMBackward undoes a step of LSTMForward, given the gradients of hidden and
// cell. It overwrites gates with the gradient of the pre-activations, and dCell
// with that of prev.
func LSTMBackward(gates, prev, cell, dHidden, dCell []float32) {
	sameLength(len(gates), 4*len(prev), 4*len(cell), 4*len(dHidden), 4*len(dCell))
	active.lstmBackward(gates, prev, cell, dHidden, dCell)
}

func splitGates(gates []float32) (input, forget, candidate, output []float32) {
	n := len(gates) / 4
	return gates[:n], gates[n : 2*n], gates[2*n : 3*n], gates[3*n:]
}

func lstmForwardGo(gates, prev, cell, hidden []float32) {
	i, f, g, o := splitGates(gates)
	for j := range cell {
		i[j], f[j], g[j], o[j] = sigmoid32(i[j]), sigmoid32(f[j]), tanh32(g[j]), sigmoid32(o[j])
		cell[j] = f[j]*prev[j] + i[j]*g[j]
		hidden[j] = o[j] * tanh32(cell[j])
	}
}

func lstmBackwardGo(gates, prev, cell, dHidden, dCell []float32) {
	input, forget, candidate, output := splitGates(gates)
	for j := range cell {
		i, f, g, o := input[j], forget[j], candidate[j], output[j]
		squashed := tanh32(cell[j])
		d := dCell[j] + dHidden[j]*o*(1-squashed*squashed)
		input[j] = d * g * i * (1 - i)
		forget[j] = d * prev[j] * f * (1 - f)
		candidate[j] = d * i * (1 - g*g)
		output[j] = dHidden[j] * squashed * o * (1 - o)
		dCell[j] = d * f
	}
}
