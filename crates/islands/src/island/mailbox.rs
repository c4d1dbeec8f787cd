//! An island's end of the channels, and the migrants that wait there.

use std::collections::VecDeque;
use std::sync::Arc;

use archipel_core::deme::Arrivals;
use archipel_core::genome::Shape;
use archipel_core::population::Packed;
use archipel_core::{Error, Member, Population, Topology, derive_seed};
use crossbeam_channel::{Receiver, Sender};
use serde::{Deserialize, Serialize};

use crate::Model;
use crate::lineage::SharedRoute;

/// An asynchronous inbox holds this many sendings for each island. A slow one misses the rest.
const ASYNCHRONOUS_BACKLOG: usize = 4;

/// A sending is mostly admitted before so many more have left.
const KEPT_SENDINGS: usize = 3;

/// Migrants under way, as members or as plain data.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Sending<Members = Population> {
    pub from: usize,
    /// The sender's evaluations when they left.
    pub evaluations: u64,
    pub members: Members,
    pub routes: Vec<SharedRoute>,
}

pub(super) type SavedSending = Sending<Packed>;

impl<Members> Sending<Members> {
    fn with<Other>(&self, members: Other) -> Sending<Other> {
        Sending {
            from: self.from,
            evaluations: self.evaluations,
            members,
            routes: self.routes.clone(),
        }
    }
}

/// An island's end of the channels.
pub(super) struct Mailbox {
    pub inbox: Receiver<Arc<Sending>>,
    inboxes: Arc<[Sender<Arc<Sending>>]>,
    /// The topology of this run, if it is not the model's.
    pub drawn: Option<Arc<dyn Topology>>,
    /// What has come through the channel, but may be dated after the island's time.
    pub waiting: Vec<Arc<Sending>>,
    /// Those that the generation under way has taken in. If it is cut short, they wait on.
    pub admitted: Vec<Arc<Sending>>,
    /// Its own latest sendings, and its latest arrivals, whose memory is used again.
    sent: VecDeque<Arc<Sending>>,
    pub arrived: Option<Box<Arrivals>>,
}

impl Mailbox {
    /// Sends these members, each with its route, without waiting.
    pub fn post<'a>(
        &mut self,
        (from, evaluations): (usize, u64),
        shape: &Shape,
        migrants: impl Iterator<Item = (Member<'a>, SharedRoute)>,
        receivers: &[usize],
    ) {
        let oldest = if self.sent.len() < KEPT_SENDINGS { None } else { self.sent.pop_front() };
        let mut sending = oldest.filter(|own| Arc::strong_count(own) == 1).unwrap_or_else(|| {
            let members = Population::new(shape.clone());
            Arc::new(Sending { from, evaluations, members, routes: Vec::new() })
        });
        let own = Arc::make_mut(&mut sending);
        own.evaluations = evaluations;
        own.members.clear();
        own.routes.clear();
        for (member, route) in migrants {
            own.members.push(member);
            own.routes.push(route);
        }
        for &to in receivers {
            // Only an asynchronous inbox can be full, and then the migrants are meant to be lost.
            let _ = self.inboxes[to].try_send(sending.clone());
        }
        self.sent.extend(Some(sending).filter(|own| own.members.is_small()));
    }

    pub fn all(model: &Model, seed: u64) -> Vec<Self> {
        let channel = |_| match model.is_asynchronous() {
            true => crossbeam_channel::bounded(ASYNCHRONOUS_BACKLOG * model.islands.len()),
            false => crossbeam_channel::unbounded(),
        };
        let (inboxes, receivers): (Vec<_>, Vec<_>) = model.islands.iter().map(channel).unzip();
        let drawn =
            model.migration().and_then(|own| own.topology.draw(derive_seed(seed, u64::MAX)));
        let (inboxes, drawn): (Arc<[_]>, _) = (inboxes.into(), drawn.map(Arc::from));
        let mailbox = |inbox| {
            let (waiting, admitted, sent, arrived) = Default::default();
            let (inboxes, drawn) = (inboxes.clone(), drawn.clone());
            Self { inbox, inboxes, drawn, waiting, admitted, sent, arrived }
        };
        receivers.into_iter().map(mailbox).collect()
    }

    pub fn save(&self) -> Vec<SavedSending> {
        let all = self.admitted.iter().chain(&self.waiting);
        all.map(|sending| sending.with(Packed::of(&sending.members))).collect()
    }

    pub fn restore(&mut self, saved: Vec<SavedSending>, shape: &Shape) -> Result<(), Error> {
        for sending in saved {
            self.waiting.push(Arc::new(sending.with(sending.members.unpack(shape)?)));
        }
        Ok(())
    }
}
