// Written for these tests, in the style of isogeny_rs: operators and methods.
impl<Fq: FqTrait> Curve<Fq> {
    #[inline(always)]
    fn twice(&self, P: &mut PointX<Fq>) {
        let (sum, diff) = ((P.X + P.Z).square(), (P.X - P.Z).square());
        let mut cross = sum;
        cross -= &diff;
        P.X = sum * diff;
        P.Z = (cross * self.A24 + diff) * cross;
    }

    pub fn times(&self, P: &PointX<Fq>, n: usize) -> PointX<Fq> {
        let mut R = *P;
        for _ in 0..n {
            self.twice(&mut R);
        }
        R
    }
}

pub fn four_curve(K: &PointX<Fq>) -> (Fq, Fq) {
    let PointX { X, Z } = *K;
    let mut all = [X, Z];
    for value in all.iter_mut() {
        *value = value.square().square();
    }
    let (A24, C24) = (all[0], all[1]);
    return (A24, C24);
}
