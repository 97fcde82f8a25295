//! Picks few tests that meet many goals: a greedy, weighted set cover.

use std::collections::HashMap;

use super::traits::Trait;

/// Something that a group's tests ought to do.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Goal {
    /// Kill the listed wrong solution of this number.
    Solution(usize),
    /// Keep the input on which an accepted solution fails, which is the target of this number.
    Accepted(usize),
    /// Be in the group of this number, which must not be left empty.
    InGroup(usize),
    Mutant(usize),
    Show(Trait),
    /// Hold the existing test of this number, if there is nothing better.
    Keep(usize),
    /// Hold a test with this [behaviour](super::traits::Profile::behaviour).
    Behaviour(u64),
    /// The same, by an existing test rather than a new one. A planned test's shape was chosen to hurt
    /// a wrong method, of which the reference says nothing.
    ExistingBehaviour(u64),
    /// Hold tests with the answer of this hash, so that no answer crowds the others out.
    Answer(u64),
    /// Hold tests that are [flipped](Trait::Flipped).
    Flip,
}

/// A test that the set may hold.
#[derive(Default)]
pub struct Offer {
    /// Each with the number of its group.
    pub goals: Vec<(usize, Goal)>,
    /// How many files it takes: one in each of its groups.
    pub copies: usize,
    pub bytes: u64,
}

impl Goal {
    fn weight(&self) -> f64 {
        match self {
            Self::InGroup(_) => 1e9,
            Self::Solution(_) | Self::Accepted(_) => 1e6,
            Self::Mutant(_) => 60.0,
            Self::Show(Trait::Answer(..) | Trait::Record(_)) => 50.0,
            Self::Show(Trait::Branch(..)) => 10.0,
            Self::Show(Trait::Band(..) | Trait::Variety(..) | Trait::Flipped(_)) => 6.0,
            Self::Show(Trait::BranchAgain(..) | Trait::BranchAtFullSize(..)) => 3.0,
            Self::Show(Trait::NearMiss(..) | Trait::Field(..)) => 1.0,
            Self::Show(Trait::Repeats(..)) => 0.3,
            Self::Flip => 35.0,
            Self::Answer(_) => 20.0,
            Self::Keep(_) => 2.0,
            Self::ExistingBehaviour(_) => 8.0,
            Self::Behaviour(_) => 5.0,
        }
    }

    /// What it is worth to a test, when so many `others` meet it already. It keeps some worth, since
    /// a mistake behind it may show only sometimes.
    fn worth(&self, others: i32) -> f64 {
        let place = f64::from(others + 1);
        match self {
            _ if others == 0 => self.weight(),
            Self::InGroup(_) => 0.0,
            Self::Answer(_) | Self::Flip => self.weight() / place.sqrt(),
            _ => self.weight().min(Self::Mutant(0).weight()) / place.powi(2),
        }
    }

    /// Whether it is worth a test of its own. The others only decide between tests.
    fn is_needed(&self) -> bool {
        !matches!(
            self,
            Self::Keep(_)
                | Self::Answer(_)
                | Self::Flip
                | Self::ExistingBehaviour(_)
                | Self::Behaviour(_)
                | Self::Show(
                    Trait::NearMiss(..)
                        | Trait::Repeats(..)
                        | Trait::Band(..)
                        | Trait::Variety(..)
                        | Trait::Flipped(_)
                        | Trait::Field(..)
                )
        )
    }
}

/// A choice that is under way.
pub struct Choice<'a> {
    offers: &'a [Offer],
    /// The numbers of the offers that are taken, each with the needed goals that it was first to meet.
    pub taken: Vec<(usize, Vec<&'a Goal>)>,
    is_taken: Vec<bool>,
    times_met: HashMap<&'a (usize, Goal), i32>,
}

impl<'a> Choice<'a> {
    /// Starts with the offers that are `given`.
    pub fn new(offers: &'a [Offer], given: impl IntoIterator<Item = usize>) -> Self {
        let mut choice = Self {
            offers,
            taken: Vec::new(),
            is_taken: vec![false; offers.len()],
            times_met: HashMap::new(),
        };
        given.into_iter().for_each(|at| choice.take(at));
        choice
    }

    pub fn tests(&self) -> usize {
        self.taken.iter().map(|&(at, _)| self.offers[at].copies).sum()
    }

    /// Adds the best offers that meet a goal which is needed and unmet, up to `most` tests in all.
    /// An offer is passed over unless its number `is_open`.
    pub fn cover(&mut self, most: usize, is_open: impl Fn(usize) -> bool) {
        while let Some(best) =
            self.best(most, |at| is_open(at) && self.unmet(&self.offers[at]).next().is_some())
        {
            self.take(best);
        }
    }

    /// Adds the best offers among those whose number `is_open`, up to `most` tests in all.
    pub fn fill(&mut self, most: usize, is_open: impl Fn(usize) -> bool) {
        while let Some(best) =
            self.best(most, |at| is_open(at) && !self.offers[at].goals.is_empty())
        {
            self.take(best);
        }
    }

    fn unmet(&self, offer: &'a Offer) -> impl Iterator<Item = &'a Goal> {
        let unmet = offer.goals.iter().filter(|goal| !self.times_met.contains_key(goal));
        unmet.map(|(_, goal)| goal).filter(|goal| goal.is_needed())
    }

    /// Of equal offers the smaller is better, and then the earlier.
    fn best(&self, most: usize, suits: impl Fn(usize) -> bool) -> Option<usize> {
        let room = most.saturating_sub(self.tests());
        let worth = |offer: &Offer| {
            let each = offer
                .goals
                .iter()
                .map(|goal| goal.1.worth(self.times_met.get(goal).copied().unwrap_or(0)));
            each.sum::<f64>() / offer.copies as f64
        };
        let open = self
            .offers
            .iter()
            .enumerate()
            .filter(|&(at, offer)| offer.copies <= room && !self.is_taken[at] && suits(at));
        let ranked = open.map(|(at, offer)| (at, worth(offer), offer.bytes));
        ranked.min_by(|a, b| b.1.total_cmp(&a.1).then(a.2.cmp(&b.2))).map(|(at, ..)| at)
    }

    fn take(&mut self, at: usize) {
        let offer = &self.offers[at];
        self.is_taken[at] = true;
        self.taken.push((at, self.unmet(offer).collect()));
        offer.goals.iter().for_each(|goal| *self.times_met.entry(goal).or_default() += 1);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn offers(kills: &[&[usize]]) -> Vec<Offer> {
        let offer = |kills: &&[usize]| Offer {
            goals: kills.iter().map(|&mutant| (0, Goal::Mutant(mutant))).collect(),
            copies: 1,
            bytes: 0,
        };
        kills.iter().map(offer).collect()
    }

    fn taken(choice: &Choice) -> Vec<usize> {
        choice.taken.iter().map(|&(at, _)| at).collect()
    }

    #[test]
    fn an_input_that_kills_many_makes_others_needless() {
        let offers = offers(&[&[0], &[0, 1, 2], &[2], &[3], &[]]);
        let mut choice = Choice::new(&offers, []);
        choice.cover(usize::MAX, |_| true);
        assert_eq!(taken(&choice), [1, 3]);
    }

    #[test]
    fn a_cap_keeps_a_listed_solutions_killer_and_then_those_that_kill_most() {
        let mut offers = offers(&[&[0], &[1], &[2, 3, 4], &[], &[5, 6]]);
        offers[3].goals.push((0, Goal::Solution(0)));
        let mut choice = Choice::new(&offers, [0]);
        choice.fill(3, |_| true);
        assert_eq!(taken(&choice), [0, 3, 2]);
    }
}
