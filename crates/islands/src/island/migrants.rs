//! An island's side of migration: what it sends, what waits for it, and what becomes of that.

use std::collections::VecDeque;
use std::sync::Arc;

use archipel_core::deme::Arrivals;
use archipel_core::{Error, Population};
use serde::{Deserialize, Serialize};

use super::mailbox::{Mailbox, Sending};
use super::{End, Island};
use crate::clock::{Clock, Time};
use crate::policies::Vacancies;
use crate::record::Event;
use crate::{Arrival, Interval, Migration};

/// How far an island has got with migration.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Traffic {
    /// How many times it has sent.
    migrations: u64,
    /// The intervals that had passed when it last did.
    intervals: u64,
    /// Under `move`, the places that its latest emigrants left.
    vacancies: Vec<usize>,
    /// The arrivals whose descendants are yet to be counted: when, the first's number, how many.
    followed: VecDeque<(u64, u32, usize)>,
}

impl<'a> Island<'a> {
    /// How far it has come in the unit of its interval, and that interval.
    #[inline]
    fn position(&self, migration: &Migration) -> (u64, u64) {
        match migration.policies[self.index].interval {
            Interval::Generations(length) => (self.deme.generations().saturating_sub(1), length),
            Interval::Evaluations(length) => {
                (self.deme.evaluations().saturating_sub(self.size()), length)
            }
        }
    }

    /// No migrant that it has yet to send will be dated before this.
    #[inline]
    pub fn earliest_departure(&self, clock: &Clock) -> Time {
        let Some(migration) = self.model.migration().filter(|_| self.is_active()) else {
            return Time::NEVER;
        };
        let next = (self.traffic.intervals + 1).saturating_mul(self.position(migration).1);
        match migration.policies[self.index].interval {
            Interval::Generations(_) => self.earliest_end(next, clock),
            Interval::Evaluations(_) => clock
                .time(self.index, next.saturating_add(self.size()))
                .max(self.earliest_end(self.deme.generations(), clock)),
        }
    }

    /// Sends its emigrants without waiting, if an interval has ended. Says whether one has.
    #[inline]
    pub fn depart(&mut self) -> bool {
        let Some(migration) = self.model.migration().filter(|_| self.end.is_none()) else {
            return false;
        };
        let (position, length) = self.position(migration);
        if position < (self.traffic.intervals + 1).saturating_mul(length) {
            return false;
        }
        self.traffic.intervals = position / length;
        self.traffic.migrations += 1;
        if let Err(error) = self.send(migration) {
            self.end = Some(End::Failed(error));
        }
        true
    }

    fn send(&mut self, migration: &Migration) -> Result<(), Error> {
        let (from, policy) = (self.index, &migration.policies[self.index]);
        if policy.count == 0 {
            return Ok(());
        }
        let (evaluations, (members, context)) =
            (self.deme.evaluations(), self.deme.members_and_context());
        let topology = self.mailbox.drawn.as_deref().unwrap_or(&*migration.topology);
        let mut receivers = topology.receivers(from, self.traffic.migrations, context.random())?;
        check_receivers(&mut receivers, from, migration.policies.len())?;
        receivers.retain(|&to| {
            let chance = migration.probability(from, to);
            chance >= 1.0 || context.random().chance(chance)
        });
        if receivers.is_empty() {
            return Ok(());
        }
        // Copies can go along every edge, but a member that leaves can take only one.
        let parties = if migration.moves { receivers.len() } else { 1 };
        let count = policy.count * parties;
        if count > members.len() {
            let cause = format!(
                "under `move`, island {from} cannot send {count} of its {} members",
                members.len()
            );
            return Err(Error::new(cause));
        }
        let emigrants = policy.send.emigrants(members, count, context)?;
        check_emigrants(&emigrants, count, members.len(), migration.moves)?;
        for (party, receivers) in receivers.chunks(receivers.len() / parties).enumerate() {
            let chosen = emigrants.iter().skip(party).step_by(parties).map(|&own| members.get(own));
            let migrants = chosen.map(|member| (member, self.lineage.route(member.line)));
            self.mailbox.post((from, evaluations), members.genomes().shape(), migrants, receivers);
        }
        if migration.moves {
            self.traffic.vacancies = emigrants;
        }
        Ok(())
    }

    /// The migrants that have left by the island's time, with the lines that they get here. Of
    /// several sendings from one island, only the latest counts.
    #[inline]
    pub(super) fn arrivals(&mut self, clock: &Clock) -> Result<Option<Box<Arrivals>>, Error> {
        let Mailbox { inbox, waiting, admitted, arrived, .. } = &mut self.mailbox;
        if self.model.migration.is_none() || inbox.is_empty() && waiting.is_empty() {
            return self.check_vacancies(0).map(|()| None);
        }
        waiting.extend(inbox.try_iter());
        let (generations, evaluations) = (self.deme.generations(), self.deme.evaluations());
        let now = if self.model.is_asynchronous() {
            Time::NEVER
        } else {
            clock.time(self.index, evaluations)
        };
        let has_left = |own: &mut Arc<Sending>| {
            generations > 0 && clock.time(own.from, own.evaluations) <= now
        };
        admitted.extend(waiting.extract_if(.., has_left));
        admitted.sort_by_key(|own| (own.from, std::cmp::Reverse(own.evaluations)));
        admitted.dedup_by_key(|own| own.from);
        if admitted.is_empty() {
            return self.check_vacancies(0).map(|()| None);
        }

        self.lineage.prune(self.deme.living_lines());
        let shape = &self.model.description.shape;
        let mut arrivals = arrived
            .take()
            .unwrap_or_else(|| Box::new(Arrivals::new(Population::new(shape.clone()))));
        let migrants = &mut arrivals.migrants;
        migrants.clear();
        for sending in admitted.iter() {
            for (member, route) in sending.members.iter().zip(&sending.routes) {
                migrants.push(member);
                let line = self.lineage.arrive(route.clone(), generations - 1, evaluations);
                migrants.set_line(migrants.len() - 1, line);
            }
        }
        self.check_vacancies(migrants.len()).map(|()| Some(arrivals))
    }

    #[inline]
    fn check_vacancies(&self, arrivals: usize) -> Result<(), Error> {
        let (index, sent) = (self.index, self.traffic.vacancies.len());
        if sent == arrivals || !self.model.migration().is_some_and(|own| own.moves) {
            return Ok(());
        }
        Err(Error::new(format!(
            "`move` needs each island to get as many as it sends, but island {index} sent {sent} and got {arrivals}"
        )))
    }

    /// Runs a generation that begins with the admission of any migrants.
    #[inline]
    pub(super) fn generation_after(
        &mut self,
        arrivals: Option<Box<Arrivals>>,
    ) -> Result<(), Error> {
        let (Some(mut arrivals), Some(migration)) = (arrivals, self.model.migration()) else {
            return self.deme.generation().map(drop);
        };
        let vacancies = std::mem::take(&mut self.traffic.vacancies);
        let vacancies = Vacancies(&vacancies);
        let policy =
            if migration.moves { &vacancies } else { &*migration.policies[self.index].replace };
        let (generation, (position, length)) =
            (self.deme.generations() - 1, self.position(migration));
        let outcome = self.deme.generation_after(Some((&mut arrivals, policy))).map(drop);
        if self.model.follows_migrants() {
            let (first, count) = (arrivals.migrants.line(0).migrant(), arrivals.migrants.len());
            self.traffic.followed.push_back((position.saturating_add(length), first, count));
            self.record_arrivals(&arrivals, policy.evaluates(), generation);
        }
        self.mailbox.arrived = Some(arrivals).filter(|own| own.migrants.is_small());
        outcome
    }

    fn record_arrivals(
        &mut self,
        Arrivals { migrants, places, .. }: &Arrivals,
        are_rewritten: bool,
        generation: u64,
    ) {
        let senders =
            self.mailbox.admitted.iter().flat_map(|own| own.routes.iter().map(|_| own.from));
        let arrival = |((from, &cost), place): ((usize, &f64), &Option<usize>)| Arrival {
            generation,
            evaluations: 0,
            from,
            to: self.index,
            fitness: self.model.description.fitness(cost),
            accepted: place.is_some(),
            descendants: None,
        };
        let arrivals = Vec::from_iter(senders.zip(migrants.costs()).zip(places).map(arrival));
        let stayed = arrivals
            .iter()
            .zip(migrants.costs())
            .filter(|(own, _)| own.accepted && own.fitness.is_some());
        let lowest = stayed.map(|(_, &cost)| cost).reduce(f64::min).filter(|_| !are_rewritten);
        self.records.events.push_back((self.at_break + 1, Event::Arrivals(arrivals, lowest)));
    }

    /// Counts the lines of those who arrived an interval ago.
    #[inline]
    pub(super) fn count_descendants(&mut self) {
        let Some(migration) = self.model.migration().filter(|_| !self.traffic.followed.is_empty())
        else {
            return;
        };
        let (position, members) = (self.position(migration).0, self.deme.members());
        while let Some((_, first, count)) =
            self.traffic.followed.pop_front_if(|own| own.0 <= position)
        {
            let mut descendants = vec![0; count];
            for member in 0..members.len() {
                let arrival = members.line(member).migrant().wrapping_sub(first) as usize;
                descendants.get_mut(arrival).into_iter().for_each(|count| *count += 1);
            }
            self.records.events.push_back((self.at_break, Event::Descendants(descendants)));
        }
    }
}

/// Puts them in order, each once.
fn check_receivers(receivers: &mut Vec<usize>, from: usize, islands: usize) -> Result<(), Error> {
    receivers.sort_unstable();
    receivers.dedup();
    let cause = match receivers.iter().find(|&&to| to == from || to >= islands) {
        None => return Ok(()),
        Some(&to) if to == from => format!("has island {from} send to itself"),
        Some(to) => {
            format!("named island {to}, but the {islands} islands are 0 to {}", islands - 1)
        }
    };
    Err(Error::new(format!("the policy `migration.topology` {cause}")))
}

fn check_emigrants(
    emigrants: &[usize],
    count: usize,
    size: usize,
    leave: bool,
) -> Result<(), Error> {
    let cause = if let Some(row) = emigrants.iter().find(|&&row| row >= size) {
        format!("named row {row}, but the island's {size} members are rows 0 to {}", size - 1)
    } else if emigrants.len() != count {
        format!("named {} rows, where `count` asks for {count}", emigrants.len())
    } else if leave && std::collections::HashSet::<&usize>::from_iter(emigrants).len() < count {
        "named a row twice, but under `move` a member can leave only once".into()
    } else {
        return Ok(());
    };
    Err(Error::new(format!("the policy `migration.send` {cause}")))
}
