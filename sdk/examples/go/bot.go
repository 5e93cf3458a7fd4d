// A bot as a program: it sheds as many cards as it can. Try: mookao arena go greedy
package main

import (
	"encoding/json"
	"fmt"
	"os"
)

// Hand has the fields that this bot reads. Add others as you need them.
type Hand struct {
	Status     string            `json:"status"`
	LegalMoves []json.RawMessage `json:"legal_moves"`
}

func shed(listed json.RawMessage) int {
	var move struct{ Cards []string }
	json.Unmarshal(listed, &move)
	return len(move.Cards)
}

func choose(hand Hand) json.RawMessage {
	best := hand.LegalMoves[0]
	for _, move := range hand.LegalMoves {
		if shed(move) > shed(best) {
			best = move
		}
	}
	return best
}

func main() {
	input := json.NewDecoder(os.Stdin)
	for input.More() {
		var hand Hand
		if err := input.Decode(&hand); err != nil {
			panic(err)
		}
		if hand.Status == "playing" { // a game that is over takes no answer
			fmt.Println(string(choose(hand)))
		}
	}
}
