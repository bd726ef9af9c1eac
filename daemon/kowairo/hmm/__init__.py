"""GMM-HMM recognition with the two-level adaptation of Li, Hirose and Minematsu."""
