//! Adds up what speaks for and against a path meaning a file that must exist.

/// From this sum on, a path that leads nowhere is a warning. Below it, it is info.
pub const SURE: i32 = 3;

/// One observation. A negative weight speaks against the path.
#[derive(Clone, Copy, Debug)]
pub struct Sign {
    pub weight: i32,
    /// Completes "This is in doubt: …". Only that of a negative sign is shown.
    pub reason: &'static str,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Evidence {
    sum: i32,
    strongest_against: Option<Sign>,
}

impl Evidence {
    pub const CERTAIN: Self = Self::of(SURE);

    pub const fn of(weight: i32) -> Self {
        Self {
            sum: weight,
            strongest_against: None,
        }
    }

    pub fn add(&mut self, sign: Sign) {
        self.sum += sign.weight;

        let lowest_so_far = self.strongest_against.map_or(0, |sign| sign.weight);
        if sign.weight < lowest_so_far {
            self.strongest_against = Some(sign);
        }
    }

    /// Why the path may mean nothing that must exist, unless the evidence is enough.
    pub fn doubt(&self) -> Option<&'static str> {
        if self.sum >= SURE {
            return None;
        }
        Some(match self.strongest_against {
            Some(sign) => sign.reason,
            None => "little shows that it means a file of the skill",
        })
    }
}
