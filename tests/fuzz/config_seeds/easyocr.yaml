number: '0123'
lang_char: "ab"
train_data: all
select_data: 'x-y'
batch_ratio: '1-2'
optim: adam
saved_model: ''
FT: False
