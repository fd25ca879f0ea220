catalog:
  libraries:
    - name: couriers
      packages: [example.com/src/unkeyedwrite/catalogued]
      reach: remote
      calls:
        - {names: [Courier.Collect], effect: write, harm: collect twice, key: {option: Tagged}}
        - {names: [Tagged, Booking.Tag], keyFrom: 1}
        - {names: [Booking.Do], effect: write, harm: book twice, key: {setter: Tag}}
        - {names: [Courier.Schedule], effect: write, harm: schedule twice, key: {field: Path, manual: true}}
