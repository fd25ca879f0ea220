# the harm of a write that moves money or places an order
moneyHarms: [charge, refund, money, bill, order, pay*, settle, debit, credit, transfer]

# the harm of a write that sends a message
messageHarms: [email, message, notification, sms, call, comment]

# the harm of a write that publishes an event
eventHarms: [publish]
