//! Holm's correction for making several tests at once.

/// Each p raised so that the chance of any false finding among them stays at the level tested.
pub fn holm(p_values: &[f64]) -> Vec<f64> {
    let mut order: Vec<usize> = (0..p_values.len()).collect();
    order.sort_by(|&a, &b| p_values[a].total_cmp(&p_values[b]));
    let mut corrected = vec![0.0; p_values.len()];
    let mut highest = 0.0_f64;
    for (smaller, index) in order.into_iter().enumerate() {
        highest = highest.max(p_values[index] * (p_values.len() - smaller) as f64);
        corrected[index] = highest.min(1.0);
    }
    corrected
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn steps_down_without_changing_the_order() {
        assert_eq!(holm(&[0.01, 0.04, 0.03, 0.005]), [0.03, 0.06, 0.06, 0.02]);
    }

    #[test]
    fn ties_stay_tied_and_nothing_passes_one() {
        assert_eq!(holm(&[0.125, 0.7, 0.125, 0.6]), [0.5, 1.0, 0.5, 1.0]);
    }

    #[test]
    fn a_single_test_is_left_alone() {
        assert_eq!(holm(&[0.03]), [0.03]);
        assert!(holm(&[]).is_empty());
    }
}
