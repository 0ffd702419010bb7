package choose

import "testing"

func TestEndOfDataIsTheSimplestChoice(t *testing.T) {
	c := FromBytes([]byte{7})
	got := c.Intn(5)
	if got != 2 {
		t.Errorf("the byte 7 chose %d of 5", got)
	}
	var menu Menu[string]
	menu.Add(0, "never")
	menu.Add(1, "first")
	menu.Add(99, "likely")
	if c.Intn(1000) != 0 || c.Chance(99) || c.Coin() || c.Bits() != 0 || c.Between(3, 9) != 3 || menu.Pick(c) != "first" {
		t.Error("a choice past the end of the data was not the simplest")
	}
}

func TestBytesReachEveryAlternative(t *testing.T) {
	got := FromBytes([]byte{0xe7, 0x03}).Intn(1000)
	if got != 999 {
		t.Errorf("got %d, want 999", got)
	}
}

func TestStreamsRepeatAndDiffer(t *testing.T) {
	seen := map[uint64]bool{}
	for seed := range uint64(20) {
		for stream := range uint64(20) {
			first := Seeded(seed, stream).Bits()
			if seen[first] || first != Seeded(seed, stream).Bits() {
				t.Fatalf("seed %d, stream %d is not a stream of its own", seed, stream)
			}
			seen[first] = true
		}
	}
}

func TestChancesAndWeightsHold(t *testing.T) {
	c := Seeded(1, 0)
	var menu Menu[int]
	menu.Add(3, 0)
	menu.Add(1, 1)
	chances, picks := 0, 0
	for range 10_000 {
		if c.Chance(25) {
			chances++
		}
		picks += menu.Pick(c)
	}
	if min(chances, picks) < 2300 || max(chances, picks) > 2700 {
		t.Errorf("a quarter of 10,000 came out as %d and %d", chances, picks)
	}
}
