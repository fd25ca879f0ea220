package sharedkey

import (
	"crypto/rand"
	"log"
	"sync"
)

func awardAtOnce(winners []string) {
	key := rand.Text()
	for _, winner := range winners {
		go func() {
			log.Print(award(key, winner)) // want "sharedkey: every item"
		}()
	}
}

func awardInGroup(winners []string) {
	key := rand.Text()
	var group sync.WaitGroup
	for _, winner := range winners {
		group.Go(func() { log.Print(award(key, winner)) }) // want "sharedkey: every item"
	}
	group.Wait()
}

func awardEachInGroup(winners []string) {
	batch := rand.Text()
	var group sync.WaitGroup
	for _, winner := range winners {
		group.Go(func() { log.Print(award(batch+winner, winner)) })
	}
	group.Wait()
}

func awardEachAtOnce(winners []string) {
	for _, winner := range winners {
		key := rand.Text()
		go func(winner string) { log.Print(award(key, winner)) }(winner)
	}
}

func awardByNumber(winners []string) {
	batch := rand.Text()
	for i, winner := range winners {
		go func() { log.Print(award(batch+string(rune('a'+i)), winner)) }()
	}
}
