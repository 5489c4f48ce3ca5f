use proptest::prelude::*;

use super::cache::Cache;
use super::delta::Delta;
use super::entry::Entry;
use super::files::Address;
use super::index::Index;
use super::*;
use crate::git::convert::to_oid;
use crate::git::fixture::Fixture;
use crate::model::ObjectId;

/// Small enough that the cache turns over and pages are released many times.
const APPETITE: Appetite = Appetite {
    largest_object: 1 << 20,
    cache_bytes: 20_000,
    release_after_bytes: 5_000,
};

/// Commits and files that are so alike that git stores them as deltas.
fn similar_commits() -> (Fixture, Vec<ObjectId>) {
    let fixture = Fixture::new();
    let mut text: String = (0..200).map(|nth| format!("shared line {nth}\n")).collect();
    let mut stream = String::new();
    for nth in 0..100 {
        text += &format!("step {nth}\n");
        let data = format!("data {}\n{text}\n", text.len());
        stream += &format!("commit refs/heads/main\ncommitter A <a@example.invalid> {nth} +0000\n");
        stream += &format!("{data}M 644 inline notes.txt\n{data}");
    }
    fixture.git_reading(&["fast-import", "--quiet"], stream.as_bytes());
    let listing = fixture.git(&["rev-list", "--objects", "--no-object-names", "main"]);
    let ids = listing
        .lines()
        .map(|hex| ObjectId::from_hex(hex.as_bytes()).unwrap());
    (fixture, ids.collect())
}

fn assert_reads_as_libgit2(fixture: &Fixture, ids: &[ObjectId]) {
    let repo = fixture.open();
    let (packs, odb) = (repo.packs.clone(), repo.git.odb().unwrap());
    let mut reader = PackReader::new(&packs, APPETITE);
    for id in ids {
        let theirs = odb.read(to_oid(*id).unwrap()).unwrap();
        let (kind, data) = reader.read_once(id.as_bytes()).unwrap();
        assert_eq!(format!("{kind:?}").to_lowercase(), theirs.kind().str());
        assert_eq!(data, theirs.data());
    }
    assert_eq!(reader.read_once(&[7; 20]), Err(PackError::Absent));
}

#[test]
fn both_kinds_of_delta_read_as_libgit2_reads_them() {
    let (fixture, ids) = similar_commits();
    for by_offset in ["true", "false"] {
        let setting = format!("repack.useDeltaBaseOffset={by_offset}");
        fixture.git(&["-c", &setting, "repack", "-adfq"]);
        let bases = fixture.git(&[
            "cat-file",
            "--batch-all-objects",
            "--batch-check=%(deltabase)",
        ]);
        assert!(
            bases
                .lines()
                .filter(|base| !base.starts_with("00000000"))
                .count()
                > 150
        );
        assert_reads_as_libgit2(&fixture, &ids);
    }
}

#[test]
fn offsets_in_the_table_of_large_ones_are_followed() {
    let (fixture, ids) = similar_commits();
    let pack_all = ["pack-objects", "-q", "--all", "--index-version=2,100"];
    let borrower = Fixture::new();
    let prefix = borrower.path().join(".git/objects/pack/pack");
    fixture.git(&[&pack_all[..], &[prefix.to_str().unwrap()]].concat());
    assert_reads_as_libgit2(&borrower, &ids);
}

#[test]
fn alternates_are_followed_even_in_a_circle() {
    let (lender, ids) = similar_commits();
    let (middle, borrower) = (Fixture::new(), Fixture::new());
    for (from, to) in [
        (&borrower, &middle),
        (&middle, &lender),
        (&lender, &borrower),
    ] {
        let list = format!(
            "# Borrowed:\n{}\n",
            to.path().join(".git/objects").display()
        );
        from.write(".git/objects/info/alternates", list);
    }
    assert_reads_as_libgit2(&borrower, &ids);
}

#[test]
fn an_object_is_refused_only_past_the_largest_size() {
    let (fixture, ids) = similar_commits();
    let packs = fixture.open().packs.clone();
    let size_within = |largest_object| {
        let mut reader = PackReader::new(
            &packs,
            Appetite {
                largest_object,
                ..APPETITE
            },
        );
        reader
            .read_once(ids[0].as_bytes())
            .map(|(_, data)| data.len())
    };
    let size = size_within(APPETITE.largest_object).unwrap();
    assert_eq!(size_within(size), Ok(size));
    assert_eq!(size_within(size - 1), Err(PackError::TooLarge));
}

#[test]
fn a_delta_with_an_empty_order_or_millions_of_them_is_refused() {
    let size_after = |size: &[u8], orders: &[u8]| {
        let (mut cache, address) = (Cache::default(), Address::default());
        let base = cache.add_whole(address, Kind::Blob, b"a");
        let delta = [&[1], size, orders].concat();
        let result = cache.add_delta(address, base, Delta::parse(&delta).unwrap())?;
        Some(cache.data(result).len())
    };
    assert_eq!(size_after(&[1], b"\x01b"), Some(1));
    assert_eq!(size_after(&[1], b"\x01b\0"), None);
    let [one_million, two_million] = [&[0x80, 0x80, 0x40][..], &[0x80, 0x80, 0x80, 1]];
    assert_eq!(
        size_after(one_million, &b"\x01b".repeat(1 << 20)),
        Some(1 << 20)
    );
    assert_eq!(size_after(two_million, &b"\x01b".repeat(2 << 20)), None);
}

proptest! {
    #![proptest_config(crate::testing::seeded(256))]

    #[test]
    fn a_chain_of_deltas_gives_what_copying_the_bytes_would(
        chain in prop::collection::vec(prop::collection::vec(any::<(u16, u16, u8)>(), 1..6), 1..12),
        capacity in 0..40_000_usize,
    ) {
        let (mut cache, address) = (Cache::default(), Address::default());
        let mut base = Vec::from_iter((0..3_000_u32).map(|nth| (nth % 251) as u8));
        let mut object = cache.add_whole(address, Kind::Blob, &base);
        for steps in chain {
            let (mut result, mut orders) = (Vec::new(), Vec::new());
            for (start, length, byte) in steps {
                let start = usize::from(start) % base.len();
                let length = 1 + usize::from(length) % (base.len() - start).min(1_000);
                let inserted = vec![byte; usize::from(1 + byte % 3)];
                result.extend([&base[start..start + length], &inserted].concat());
                // This order copies, and has two bytes for its start and two for its length.
                orders.push(0b1011_0011);
                orders.extend([start, length].map(|it| (it as u16).to_le_bytes()).concat());
                orders.extend([&[inserted.len() as u8][..], &inserted].concat());
            }
            let sizes = [base.len(), result.len()].map(|it| [0x80 | it as u8, (it >> 7) as u8]);
            let delta = [sizes.concat(), orders].concat();
            object = cache.add_delta(address, object, Delta::parse(&delta).unwrap()).unwrap();
            object = cache.make_room(capacity, address, object);
            prop_assert_eq!(&cache.data(object), &result);
            base = result;
        }
    }

    #[test]
    fn ids_are_found_however_they_cluster(
        ids in prop::collection::btree_set(prop_oneof![any::<u64>(), 0..500_u64], 1..200),
        other in 0..500_u64,
    ) {
        let id = |number: u64| [&number.to_be_bytes()[..], &[0; 12]].concat();
        let count_up_to = |byte| ids.iter().filter(|&&it| it >> 56 <= byte).count() as u32;
        let mut bytes = b"\xfftOc\0\0\0\x02".to_vec();
        bytes.extend((0..256).map(count_up_to).flat_map(u32::to_be_bytes));
        bytes.extend(ids.iter().copied().flat_map(id));
        let places = Vec::from_iter((0..ids.len() as u32).flat_map(u32::to_be_bytes));
        // The places stand for both the checksums and the offsets.
        bytes.extend(places.repeat(2));
        let index = Index::new(bytes).unwrap();
        for &wanted in ids.iter().chain([&other]) {
            prop_assert_eq!(index.offset_of(&id(wanted)), ids.iter().position(|&it| it == wanted));
        }
    }

    #[test]
    fn damaged_bytes_never_panic_or_overrun(bytes: Vec<u8>, id: [u8; 20], size in 0..100_u8) {
        if let Some(entry) = Entry::at(&bytes, 0, id.len()) {
            prop_assert!(entry.stream.len() < bytes.len());
        }
        let delta = [&[id.len() as u8, size], &bytes[..]].concat();
        let (mut cache, address) = (Cache::default(), Address::default());
        let base = cache.add_whole(address, Kind::Blob, &id);
        if let Some(result) = cache.add_delta(address, base, Delta::parse(&delta).unwrap()) {
            prop_assert_eq!(cache.data(result).len(), usize::from(size));
        }
        let index = [b"\xfftOc\0\0\0\x02", &bytes.repeat(40)[..]].concat();
        prop_assert_eq!(Index::new(index).unwrap().offset_of(&id), None);
    }
}
